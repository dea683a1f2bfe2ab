"""Usage: checkpoint_conformance.py NAMEKEEP [CORPUS_DIR]. Start it through ./run.

Holds what namekeep writes against the safetensors library, and the names that `autoname` and
`restore` give to weights against the checkpoints of the models.
"""

import json
import logging
import pathlib
import re
import subprocess
import sys
import tempfile

import numpy as np
import onnx
import trials
from onnx import numpy_helper
from safetensors.numpy import load_file, save_file
from trials import unless
from twins import runs, tools

TYPES = "bool int8 uint8 int16 uint16 int32 uint32 int64 uint64 float16 float32 float64 complex64"


def run(*command):
    subprocess.run(command, check=True, capture_output=True)


def are_equal(ours, theirs):
    return ours.keys() == theirs.keys() and all(
        data.dtype == theirs[name].dtype and np.array_equal(data, theirs[name])
        for name, data in ours.items()
    )


def sharding_faults(namekeep, folder):
    tensors = {f'层.{t}."w"': np.arange(6).reshape(2, 3).astype(t) for t in TYPES.split()}
    tensors |= {"scalar": np.array(1.5), "empty": np.zeros((0, 4))}
    places = {name: f"model-0000{i % 2 + 1}-of-00002.safetensors" for i, name in enumerate(tensors)}
    for shard in set(places.values()):
        own = {name: data for name, data in tensors.items() if places[name] == shard}
        save_file(own, folder / shard, {"format": "pt", "author": "secret"})
    index = folder / "model.safetensors.index.json"
    index.write_text(json.dumps({"metadata": {"total_size": 1}, "weight_map": places}, indent=2))

    def after(step, source, *command):
        (folder / step).mkdir()
        output = folder / step / index.name
        run(namekeep, *command, source, "-o", output)
        found = json.loads(output.read_text())["weight_map"]
        return output, {name: load_file(output.parent / found[name])[name] for name in found}

    _, prefixed = after("prefixed", index, "rename", "--prefix", "é/")
    hidden, _ = after("hidden", index, "anonymize", "--map-out", folder / "map.json")
    _, back = after("back", hidden, "rename", "--map", folder / "map.json", "--reverse")
    leaks = any(b"secret" in path.read_bytes() for path in hidden.parent.iterdir())
    return [
        *unless(are_equal(prefixed, {f"é/{n}": d for n, d in tensors.items()}), "rename differs"),
        *unless(are_equal(back, tensors), "the reversed map differs"),
        *unless(not leaks, "anonymize leaves metadata"),
    ]


def weights_of(path):
    return {each.name: numpy_helper.to_array(each) for each in onnx.load(path).graph.initializer}


def naming_faults(namekeep, folder, model):
    checkpoint = model.with_name(model.stem.rpartition("_")[0] + ".safetensors")
    tensors, named = load_file(checkpoint), folder / "named.onnx"

    def sources(data):
        return {n for n, d in tensors.items() if any(np.array_equal(data, e) for e in (d, d.T))}

    def misnamed():
        """Among equal tensors, the data cannot tell."""
        found = {name: sources(data) for name, data in weights_of(named).items() if data.size > 1}
        return [name for name, names in found.items() if len(names) == 1 and name not in names]

    run(namekeep, "anonymize", model, "-o", named)
    run(namekeep, "restore", named, "--from", checkpoint, "--in-place")
    failures = unless(not misnamed(), f"restore misses {misnamed()}")
    run(namekeep, "autoname", model, "-o", named)
    failures += unless(not misnamed(), f"autoname misses {misnamed()}")
    matrices = {n for n, data in weights_of(named).items() if data.ndim == 2 and n in tensors}
    for title, tool in tools.QUANTIZERS.items():
        tool(model, named, runs.feeds_for(model))
        run(namekeep, "autoname", named, "--in-place")
        stems = {re.sub("(_Transposed)?(_quantized|_Q4)$", "", n) for n in weights_of(named)}
        failures += unless(matrices <= stems, f"{title}: autoname misses {matrices - stems}")
    return [f"{model.stem}: {failure}" for failure in failures]


def main(namekeep, corpus=None):
    logging.disable(logging.WARNING)
    with tempfile.TemporaryDirectory() as name:
        folder = pathlib.Path(name)
        failures = sharding_faults(namekeep, folder)
        models = [
            model
            for checkpoint in (trials.models_below(corpus, ".safetensors") if corpus else [])
            for model in sorted(checkpoint.parent.glob(f"{checkpoint.stem}_*.onnx"))
        ]
        for model in models:
            failures += naming_faults(namekeep, folder, model)
    print(f"Checkpoints: {len(failures)} failures, with {len(models)} exported models")
    sys.exit("\n".join(failures) or None)


if __name__ == "__main__":
    main(*sys.argv[1:])
