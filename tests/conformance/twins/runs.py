"""Runs models, and gives the activations of each in the order of its file."""

import typing

import numpy as np
import onnx
import onnxruntime
import verdicts
from ai_edge_litert.interpreter import Interpreter, OpResolverType

FREE_SIZES = (2, 7)  # The first, and any other.


class Activation(typing.NamedTuple):
    name: str
    data: np.ndarray


def session_of(model):
    level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    return verdicts.load(model.SerializeToString(), level)


def feeds_for(path):
    random, feeds = np.random.default_rng(0), {}
    for given in session_of(onnx.load(path)).get_inputs():
        shape = [n if isinstance(n, int) else FREE_SIZES[i > 0] for i, n in enumerate(given.shape)]
        if given.type == "tensor(float)":
            feeds[given.name] = random.standard_normal(shape).astype(np.float32)
        elif "mask" in given.name:
            feeds[given.name] = np.ones(shape, np.int64)
        else:
            feeds[given.name] = random.integers(0, 2 if "type" in given.name else 100, shape)
    return feeds


def onnx_names(path):
    """Of the results that depend on an input's data, and not only on its shape."""
    graph = onnx.load(path, load_external_data=False).graph
    varying = {given.name for given in graph.input}
    count = 0
    while count < (count := len(varying)):  # A converter may leave the nodes unsorted.
        for node in graph.node:
            if node.op_type != "Shape" and varying.intersection(node.input):
                varying.update(filter(None, node.output))
    return [name for node in graph.node for name in node.output if name in varying]


def seed_random_nodes(model):
    for node in model.graph.node:
        if node.op_type.startswith("Random") and all(a.name != "seed" for a in node.attribute):
            node.attribute.append(onnx.helper.make_attribute("seed", 1.0))


def as_array(data):
    """A sequence's tensors are joined."""
    return np.concatenate([each.ravel() for each in data]) if isinstance(data, list) else data


def onnx_activations(path, inputs):
    model, names = onnx.load(path), onnx_names(path)
    known = {output.name for output in model.graph.output}
    model.graph.output.extend(onnx.ValueInfoProto(name=n) for n in names if n not in known)
    seed_random_nodes(model)
    session = session_of(model)
    feeds = dict(zip((given.name for given in session.get_inputs()), inputs, strict=True))
    return list(map(Activation, names, map(as_array, session.run(names, feeds))))


def interpreter_of(path):
    return Interpreter(
        str(path),
        experimental_preserve_all_tensors=True,
        experimental_op_resolver_type=OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES,
    )


def tflite_results(interpreter):
    details = {each["index"]: each for each in interpreter.get_tensor_details()}
    return [details[i] for op in interpreter._get_ops_details() for i in op["outputs"]]


def tflite_names(path):
    return [result["name"] for result in tflite_results(interpreter_of(path))]


def tflite_input(path):
    """Reals that the quantised model can take as they are."""
    [given] = interpreter_of(path).get_input_details()
    scale, zero = given["quantization"]
    integers = np.random.default_rng(0).normal(zero, 30, given["shape"]).round().clip(-128, 127)
    return ((integers - zero) * scale).astype(np.float32)


def tflite_activations(path, inputs):
    interpreter = interpreter_of(path)
    interpreter.allocate_tensors()
    for given, reals in zip(interpreter.get_input_details(), inputs, strict=True):
        scale, zero = given["quantization"]
        limits = np.iinfo(given["dtype"]) if scale else None
        data = np.round(reals / scale + zero).clip(limits.min, limits.max) if scale else reals
        interpreter.set_tensor(given["index"], data.astype(given["dtype"]))
    interpreter.invoke()
    activations = []
    for result in tflite_results(interpreter):
        scale, zero = result["quantization"]
        data = interpreter.get_tensor(result["index"]).astype(np.float32)
        activations.append(Activation(result["name"], (data - zero) * (scale or 1)))
    return activations
