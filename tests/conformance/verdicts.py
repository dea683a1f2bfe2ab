"""What onnx.checker and onnxruntime make of one model.

Run as a child process, since some valid models crash onnxruntime. Prints a JSON
object after each step, so that the last line tells how far it got.
"""

import hashlib
import json
import sys

import numpy as np
import onnx
import onnxruntime

# Sizes for free dimensions and values for integer inputs, tried in turn until
# the model runs. The last ones suit audio models: a window and a sample rate.
RECIPES = [
    {"first": 1, "others": 1, "integer": 1},
    {"first": 2, "others": 2, "integer": 1},
    {"first": 1, "others": 1, "integer": 0},
    {"first": 1, "others": 8, "integer": 1},
    {"first": 1, "others": 64, "integer": 1},
    {"first": 1, "others": 4, "integer": 2},
    {"first": 1, "others": 1, "last": 576, "integer": 16000},
]
LEVELS = [
    onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL,
    onnxruntime.GraphOptimizationLevel.ORT_ENABLE_ALL,
]


def make_input(value, recipe, random):
    if value.type.startswith("map("):
        return {"a" if "string" in value.type.split(",")[0] else 1: 1.0}
    element = value.type.removeprefix("tensor(").removesuffix(")")
    shape = [size if isinstance(size, int) else recipe["others"] for size in value.shape]
    if shape and not isinstance(value.shape[-1], int):
        shape[-1] = recipe.get("last", shape[-1])
    if shape and not isinstance(value.shape[0], int):
        shape[0] = recipe["first"]
    if element == "string":
        return np.full(shape, "a", dtype=object)
    dtype = np.dtype({"float": "float32", "double": "float64"}.get(element, element))
    if dtype.kind == "f":
        return np.asarray(random.standard_normal(shape)).astype(dtype)
    return np.full(shape, recipe["integer"]).astype(dtype)


def digest(output):
    if isinstance(output, list):
        return [digest(item) for item in output]
    if hasattr(output, "get_coo_data"):
        return digest([output.values(), output.get_coo_data().indices(), output.dense_shape()])
    if isinstance(output, np.ndarray) and output.dtype != object:
        return f"{output.dtype}{output.shape} {hashlib.sha256(output.tobytes()).hexdigest()}"
    return repr(output.tolist() if isinstance(output, np.ndarray) else output)


def load(path, level):
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = level
    options.intra_op_num_threads = 1
    onnxruntime.set_seed(1)
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


def run(session):
    """The outputs, by position, for the first recipe that works."""
    for recipe in RECIPES:
        random = np.random.default_rng(1)
        feeds, _ = attempt(
            lambda r=recipe, g=random: {v.name: make_input(v, r, g) for v in session.get_inputs()}
        )
        outputs, error = attempt(session.run, None, feeds)
        if feeds is not None and error is None:
            return digest(outputs)
    return None


def attempt(function, *arguments):
    try:
        return function(*arguments), None
    except Exception as error:  # noqa: BLE001 - any failure is the tool's verdict.
        return None, " ".join(str(error).split())[:200]


def main(path):
    onnxruntime.set_default_logger_severity(4)
    verdict = {}

    def record(key, value):
        verdict[key] = value
        print(json.dumps(verdict), flush=True)

    record("checker", attempt(onnx.checker.check_model, path)[1] or "accepts")
    record(
        "full checker",
        attempt(lambda: onnx.checker.check_model(path, full_check=True))[1] or "accepts",
    )
    sessions = {}
    for level in LEVELS:
        sessions[level], error = attempt(load, path, level)
        record(f"onnxruntime {level.name}", error or "accepts")
    for level, session in sessions.items():
        outputs = run(session) if session is not None else None
        if outputs is not None:
            record(f"outputs {level.name}", outputs)


if __name__ == "__main__":
    main(sys.argv[1])
