"""Usage: optimised_tensors.py NAMEKEEP OPTIMISER MODEL FOLDER

Optimises, anonymises and restores a model, runs it beside the original, and prints one line of
JSON: the counts, or why the model could not be judged.

A name is wrong if the original has it for other data. A tensor still exists if the optimiser
left it a name that the original has for the same data, or if `restore` found it one.
"""

import json
import math
import multiprocessing
import pathlib
import resource
import sys

import numpy as np
import onnx
import onnxruntime
import onnxslim
import trials
import verdicts
from twins import runs

TOLERANCE = 1e-3  # Of a tensor's largest magnitude; fused layers round otherwise.
MAX_BYTES = 8 << 30
MAX_ELEMENTS = MAX_BYTES // 8  # The tensors of both models are held, as floats.
PLAIN = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL


def optimise(optimiser, source, target):
    if optimiser == "onnxslim":
        onnx.save(onnxslim.slim(onnx.load(source)), target)
        return
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    options.optimized_model_filepath = str(target)
    onnxruntime.InferenceSession(source, options)


def optimises(optimiser, source, target):
    """In a process of its own, since some models crash the optimisers."""
    child = multiprocessing.Process(target=optimise, args=(optimiser, source, target))
    child.start()
    child.join()
    return child.exitcode == 0


def names_of(path):
    graph = onnx.load(path, load_external_data=False).graph
    ends = [each.name for each in [*graph.input, *graph.initializer]]
    return ends + [name for node in graph.node for name in node.output if name]


def count_elements(path):
    graph = onnx.shape_inference.infer_shapes(onnx.load(path, load_external_data=False)).graph
    shapes = (v.type.tensor_type.shape for v in [*graph.input, *graph.value_info, *graph.output])
    return sum(math.prod(max(dim.dim_value, 1) for dim in shape.dim) for shape in shapes)


def tensors_of(path, recipe, given_inputs=()):
    """Every tensor of the main graph, by its name."""
    model = onnx.load(path)
    known = {output.name for output in model.graph.output}
    extra = [name for name in dict.fromkeys(names_of(path)) if name not in known]
    model.graph.output.extend(onnx.ValueInfoProto(name=name) for name in extra)
    runs.seed_random_nodes(model)
    session = verdicts.load(model.SerializeToString(), PLAIN)
    # Each by its name, since an optimiser may drop another.
    feeds = {
        v.name: verdicts.make_input(v, recipe, np.random.default_rng(list(v.name.encode())))
        for v in session.get_inputs()
    } | dict(given_inputs)
    names = [output.name for output in session.get_outputs()]
    # An input comes back as a view of the feed, so that must stay.
    return dict(zip(names, session.run(None, feeds), strict=True)) | feeds


def are_same(a, b):
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(map(are_same, a, b))
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and are_same(*(np.array(list(d.values())) for d in (a, b)))
    if not isinstance(a, np.ndarray) or not isinstance(b, np.ndarray):
        return verdicts.digest(a) == verdicts.digest(b)
    if (a.shape, a.dtype) != (b.shape, b.dtype) or a.dtype.kind != "f":
        return a.dtype == b.dtype and np.array_equal(a, b)
    limit = TOLERANCE * float(np.abs(a[np.isfinite(a)]).max(initial=0))
    return np.allclose(a, b, rtol=0, atol=limit, equal_nan=True)


def verdict_on(namekeep, optimiser, path, folder, given_inputs=()):
    source, optimised, hidden, restored = (pathlib.Path(folder, f"{i}.onnx") for i in range(4))

    def run(*arguments):
        done = trials.call(namekeep, *arguments)
        if done.returncode != 0:
            sys.exit(f"namekeep {arguments[0]}: status {done.returncode}: {done.stderr}")

    run("fix", path, "-o", source)
    elements, error = verdicts.attempt(count_elements, source)
    if error is None and elements > MAX_ELEMENTS:
        return {"unjudged": "too large"}  # Running out of memory would take minutes.
    for recipe in verdicts.RECIPES:
        before, error = verdicts.attempt(tensors_of, source, recipe, given_inputs)
        if error is None:
            break
    else:
        return {"unjudged": "does not run"}
    if not optimises(optimiser, source, optimised):
        return {"unjudged": "the optimiser fails"}
    after, error = verdicts.attempt(tensors_of, optimised, recipe, given_inputs)
    if error is not None:
        return {"unjudged": "does not run once optimised"}
    graph = onnx.load(source).graph
    # An optimiser may fix the size of a free dimension, and both must get the same inputs.
    inputs = [v.name for v in graph.input if v.name in after]
    if resized := {n: after[n] for n in inputs if np.shape(before[n]) != np.shape(after[n])}:
        before = tensors_of(source, recipe, resized)
    outputs = [output.name for output in graph.output]
    if not all(are_same(before[name], after[name]) for name in outputs):
        return {"unjudged": "random, or broken by the optimiser"}
    run("anonymize", optimised, "-o", hidden)
    run("restore", hidden, "--from", source, "-o", restored)

    wrong, missed, right = [], [], 0
    opaque = dict(zip(names_of(optimised), names_of(hidden), strict=True))
    for kept, given in dict(zip(names_of(optimised), names_of(restored), strict=True)).items():
        if given in before and are_same(before[given], after[kept]):
            right += 1
        elif given in before and given != opaque[kept]:
            wrong.append(f"{kept} as {given}")
        elif kept in before and are_same(before[kept], after[kept]):
            missed.append(kept)
    counts = {"restored": right, "exist": right + len(missed), "missed": missed}
    return {"wrong": wrong, **counts}


def main(*arguments):
    onnxruntime.set_default_logger_severity(4)
    resource.setrlimit(resource.RLIMIT_AS, (MAX_BYTES, MAX_BYTES))
    print(json.dumps(verdict_on(*arguments)))


if __name__ == "__main__":
    main(*sys.argv[1:])
