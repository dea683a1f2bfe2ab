"""Usage: litert_verdicts.py MODEL. Prints what LiteRT makes of a model, as one line of JSON.

It is a process of its own, since a model may crash the interpreter.
"""

import hashlib
import json
import pathlib
import sys

import numpy as np
from ai_edge_litert.interpreter import Interpreter


def generated(detail):
    """Depends on the tensor's index and type, never on its name."""
    random = np.random.default_rng(detail["index"])
    shape, dtype = detail["shape"], np.dtype(detail["dtype"])
    if dtype.kind in "SUO":
        return np.full(shape, b"some words")
    if dtype.kind == "f":
        return random.standard_normal(shape).astype(dtype)
    # Wide integers are often indices.
    return random.integers(0, 2 if dtype.itemsize > 2 else 100, shape).astype(dtype)


def digest(array):
    data = repr(array.tolist()).encode() if array.dtype.kind == "O" else array.tobytes()
    return f"{array.dtype}{array.shape}{hashlib.sha256(data).hexdigest()}"


def run_directly(interpreter):
    interpreter.allocate_tensors()
    for detail in interpreter.get_input_details():
        interpreter.set_tensor(detail["index"], generated(detail))
    interpreter.invoke()
    return [digest(interpreter.get_tensor(d["index"])) for d in interpreter.get_output_details()]


def run_signatures(interpreter):
    outputs = {}
    for key in interpreter.get_signature_list():
        runner = interpreter.get_signature_runner(key)
        inputs = {name: generated(detail) for name, detail in runner.get_input_details().items()}
        outputs[key] = {name: digest(array) for name, array in runner(**inputs).items()}
    return outputs


def main(path):
    # From memory, the interpreter runs the FlatBuffers verifier first.
    content = pathlib.Path(path).read_bytes()
    trials = {"loads": lambda _: True, "outputs": run_directly, "signatures": run_signatures}
    verdicts = {}
    for name, trial in trials.items():
        try:
            verdicts[name] = trial(Interpreter(model_content=content))
        except (ValueError, RuntimeError):
            verdicts[name] = None
        print(json.dumps(verdicts), flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
