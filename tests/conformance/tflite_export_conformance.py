"""Usage: tflite_export_conformance.py NAMEKEEP FOLDER... Start it through ./run.

Restores TFLite models from the ONNX exports of the same modules, and judges the names by running
both. Beside NAME.torch.onnx lie NAME.tflite, and any twins of that as NAME.SUFFIX.tflite.
"""

import collections
import json
import pathlib
import re
import subprocess
import sys
import tempfile

import numpy as np
import onnxruntime
import trials
from trials import unless
from twins import judge, runs

LEAST_SHARE = 0.9
MASKED = 1e9  # Converters mask with other huge numbers.
LAYOUT_SUFFIX = re.compile(r"_(Transposed|Reshaped)(_\d+)?$")


def unordered(activations):
    """Sorted, so that equal elements in any layout are equal."""
    return {name: np.sort(data.astype(np.float32).clip(-MASKED, MASKED), axis=None) for name, data in activations}


def in_layout_of(given, data):
    fits = list(data.shape) == list(given["shape"])
    return data if fits else np.moveaxis(data, 1, -1)


def tflite_tensors(path, inputs):
    details = runs.interpreter_of(path).get_input_details()
    return unordered(runs.tflite_activations(path, list(map(in_layout_of, details, inputs))))


def counterparts(reference, tensors, bound):
    by_size = collections.defaultdict(list)
    for name, data in reference.items():
        by_size[data.size].append(name)
    return {
        kept: {n for n in by_size[data.size] if judge.distance(data, reference[n]) <= bound}
        for kept, data in tensors.items()
    }


def restored_names(namekeep, model, source):
    with tempfile.TemporaryDirectory() as folder:
        path = pathlib.Path(folder, model.name)
        for command in (["anonymize", model], ["restore", path, "--from", source]):
            target = ["--in-place"] if path in command else ["-o", path]
            subprocess.run([namekeep, *command, *target], check=True, capture_output=True)
        return dict(zip(runs.tflite_names(model), runs.tflite_names(path), strict=True))


def verdicts_on(given_names, reference, exact, near):
    """A twin keeps the float model's names, so its tensors have the same counterparts."""
    for kept, given in given_names.items():
        stem = LAYOUT_SUFFIX.sub("", given)
        if stem in reference:
            is_right = stem in exact.get(kept, near.get(kept, ()))
            yield "wrong" if not is_right else "right" if stem == given else "derived", kept, given
        elif exact.get(kept):
            yield "missed", kept, min(exact[kept])


def failures_of(namekeep, source):
    inputs = list(runs.feeds_for(source).values())
    given = [each.name for each in runs.session_of(runs.onnx.load(source)).get_inputs()]
    reference = unordered([*zip(given, inputs, strict=True), *runs.onnx_activations(source, inputs)])
    stem = source.name.removesuffix(".torch.onnx")
    exact = counterparts(reference, tflite_tensors(source.with_name(f"{stem}.tflite"), inputs), judge.EXACT)
    for model in sorted(source.parent.glob(f"{stem}.*tflite")):
        names = restored_names(namekeep, model, source)
        is_new = names.keys() - exact.keys()
        own = {k: data for k, data in tflite_tensors(model, inputs).items() if k in is_new} if is_new else {}
        found = collections.defaultdict(list)
        near = counterparts(reference, own, judge.ROUNDED)
        for verdict, kept, name in verdicts_on(names, reference, exact, near):
            found[verdict].append(f"{kept[-40:]} as {name}")
        counts = {verdict: len(found[verdict]) for verdict in ("right", "derived", "missed", "wrong")}
        print(model.name, json.dumps(counts), found["missed"][:8], flush=True)
        named = counts["right"] + counts["derived"]
        yield from unless(not found["wrong"], f"{model.name}: wrong: {found['wrong']}")
        enough = named >= LEAST_SHARE * (named + counts["missed"]) > 0
        yield from unless(enough, f"{model.name}: too few names came back")


def main(namekeep, *folders):
    onnxruntime.set_default_logger_severity(4)
    models = [path for folder in folders for path in trials.models_below(folder, ".onnx")]
    sources = [path for path in models if path.name.endswith(".torch.onnx")]
    failures = [failure for source in sources for failure in failures_of(namekeep, source)]
    sys.exit("\n".join(failures + unless(sources, "there is no NAME.torch.onnx")) or None)


if __name__ == "__main__":
    main(*sys.argv[1:])
