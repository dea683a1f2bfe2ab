"""Usage: export_conformance.py NAMEKEEP FOLDER... Start it through exports/run.

Restores TFLite models from the ONNX exports of the same modules, and judges the names by running
both. Beside NAME.torch.onnx lie NAME.tflite, and any twins of that as NAME.SUFFIX.tflite.
Beside NAME.safetensors, each NAME_SUFFIX.tflite must get all of its names.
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
from ai_edge_litert import schema_py_generated as schema
from safetensors.numpy import load_file
from trials import unless
from twins import judge, runs

LEAST_SHARE = 0.9
INT4_ERROR = 0.15
MASKED = 1e9  # Converters mask with other huge numbers.
LAYOUT_SUFFIX = re.compile(r"_(Transposed|Reshaped)(_\d+)?$")


def unordered(activations):
    """Sorted, so that equal elements in any layout are equal."""
    return {
        name: np.sort(data.astype(np.float32).clip(-MASKED, MASKED), axis=None)
        for name, data in activations
    }


def in_layout_of(given, data):
    fits = list(data.shape) == list(given["shape"])
    return data if fits else np.moveaxis(data, 1, -1)


def tflite_tensors(path, restored, feeds):
    """Its inputs are fed by their restored names, which the data then bears out or not."""
    details = runs.interpreter_of(restored).get_input_details()
    inputs = [in_layout_of(given, feeds[given["name"]]) for given in details]
    return unordered(runs.tflite_activations(path, inputs))


def nearest(reference, tensors, bound):
    """For each tensor, the reference's that lie within `bound` of the least distance."""
    by_size = collections.defaultdict(list)
    for name, data in reference.items():
        by_size[data.size].append(name)
    found = {}
    for kept, data in tensors.items():
        distances = {name: judge.distance(data, reference[name]) for name in by_size[data.size]}
        most = bound(min(distances.values(), default=0))
        found[kept] = {name for name, distance in distances.items() if distance <= most}
    return found


def restore(namekeep, model, source, path):
    for command in (
        ["anonymize", model, "-o", path],
        ["restore", path, "--from", source, "--in-place"],
    ):
        subprocess.run([namekeep, *command], check=True, capture_output=True)


def verdicts_on(given_names, reference, exact, near):
    """A twin keeps the float model's names, so its tensors have the same counterparts."""
    for kept, given in given_names.items():
        stem = LAYOUT_SUFFIX.sub("", given)
        if stem in reference:
            is_right = stem in exact.get(kept, near.get(kept, ()))
            yield "wrong" if not is_right else "right" if stem == given else "derived", kept, given
        elif exact.get(kept):
            yield "missed", kept, min(exact[kept])


def failures_of(namekeep, source, restored):
    feeds = runs.feeds_for(source)
    reference = unordered([*feeds.items(), *runs.onnx_activations(source, feeds.values())])
    stem = source.name.removesuffix(".torch.onnx")
    exact = {}
    for model in [
        source.with_name(f"{stem}.tflite"),
        *sorted(source.parent.glob(f"{stem}.*.tflite")),
    ]:
        restore(namekeep, model, source, restored)
        names = dict(zip(runs.tflite_names(model), runs.tflite_names(restored), strict=True))
        new = {kept for kept in names if kept not in exact}
        tensors = (
            {k: data for k, data in tflite_tensors(model, restored, feeds).items() if k in new}
            if new
            else {}
        )
        near = (
            nearest(reference, tensors, lambda least: max(judge.ROUNDED, 1.5 * least))
            if exact
            else {}
        )
        exact = exact or nearest(reference, tensors, lambda _: judge.EXACT)
        found = collections.defaultdict(list)
        for verdict, kept, name in verdicts_on(names, reference, exact, near):
            found[verdict].append(f"{kept[-40:]} as {name}")
        counts = {
            verdict: len(found[verdict]) for verdict in ("right", "derived", "missed", "wrong")
        }
        print(model.name, json.dumps(counts), found["missed"][:8], flush=True)
        named = counts["right"] + counts["derived"]
        yield from unless(not found["wrong"], f"{model.name}: wrong: {found['wrong']}")
        enough = named >= LEAST_SHARE * (named + counts["missed"]) > 0
        yield from unless(enough, f"{model.name}: too few names came back")


def weights_in(path):
    """Each constant of float32, or of int4 in blocks, as reals."""
    model = schema.ModelT.InitFromPackedBuf(path.read_bytes())
    for graph in model.subgraphs:
        stored = [np.asarray(model.buffers[each.buffer].data) for each in graph.tensors]
        for tensor, data in zip(graph.tensors, stored, strict=True):
            if data.ndim and tensor.type == schema.TensorType.FLOAT32:
                yield tensor.name.decode(), data.view(np.float32).reshape(tensor.shape)
            elif data.ndim and tensor.type == schema.TensorType.INT4:
                blocks = tensor.quantization.details
                nibbles = np.stack([data << 4, data], -1).view(np.int8) >> 4
                scales = stored[blocks.scales].view(np.float16).astype(np.float32)
                reals = nibbles.reshape(-1, blocks.blockSize) * scales[:, None]
                yield tensor.name.decode(), reals.reshape(tensor.shape)


def checkpoint_failures(namekeep, checkpoint, restored):
    tensors = load_file(checkpoint)
    for model in sorted(checkpoint.parent.glob(f"{checkpoint.stem}_*.tflite")):
        restore(namekeep, model, checkpoint, restored)
        right, faults = set(), []
        for name, data in weights_in(restored):
            sources = [n for n, own in tensors.items() if judge.distance(data, own) <= INT4_ERROR]
            right.update([name] if name in sources else [])
            faults += [name] if name not in sources and (sources or name in tensors) else []
        print(f"{model.name}: {len(right)} of the checkpoint's {len(tensors)} names", flush=True)
        yield from unless(
            right == tensors.keys() and not faults, f"{model.name}: misnamed: {faults}"
        )


def main(namekeep, *folders):
    onnxruntime.set_default_logger_severity(4)
    models = [path for folder in folders for path in trials.models_below(folder, ".onnx")]
    sources = [path for path in models if path.name.endswith(".torch.onnx")]
    with tempfile.TemporaryDirectory() as folder:
        restored = pathlib.Path(folder, "restored.tflite")
        failures = [each for source in sources for each in failures_of(namekeep, source, restored)]
        for checkpoint in (
            p for each in folders for p in trials.models_below(each, ".safetensors")
        ):
            failures += checkpoint_failures(namekeep, checkpoint, restored)
    sys.exit("\n".join(failures + unless(sources, "there is no NAME.torch.onnx")) or None)


if __name__ == "__main__":
    main(*sys.argv[1:])
