"""Faults for an ONNX model. Each edits a `Twin`, and gives the tensors that first go wrong."""

import collections

import numpy as np
import onnx
from onnx import helper, numpy_helper

from .kinds import RANGE_FACTORS, WEIGHT_FACTORS, ZERO_POINT_STEPS

WRAPPERS = {"QuantizeLinear", "DequantizeLinear", "Cast"}
LAYERS = ("Conv", "MatMul", "Gemm")
OPERATORS = {
    "Add": "Sub",
    "AveragePool": "LpPool",
    "Div": "Mul",
    "Erf": "Tanh",
    "Gelu": "Softsign",
    "GlobalAveragePool": "GlobalMaxPool",
    "Mul": "Add",
    "QLinearAdd": "QLinearMul",
    "ReduceMean": "ReduceMax",
    "Relu": "Tanh",
    "Sigmoid": "Tanh",
    "Softmax": "LogSoftmax",
    "Tanh": "Sigmoid",
}


class Twin:
    def __init__(self, path):
        self.model = onnx.load(path)
        self.nodes = self.model.graph.node
        self.stored = {each.name: each for each in self.model.graph.initializer}
        self.readers = collections.defaultdict(list)
        for node in self.nodes:
            for name in node.input:
                self.readers[name].append(node)

    def save(self, path):
        onnx.save(self.model, path)

    def results_after(self, name):
        return [result for node in self.readers[name] for result in node.output]

    def change(self, name, edit):
        data = numpy_helper.to_array(self.stored[name])
        self.stored[name].CopyFrom(
            numpy_helper.from_array(np.asarray(edit(data), data.dtype), name)
        )

    def weights(self):
        def is_layer(node):
            if node.op_type in WRAPPERS:
                return any(map(is_layer, self.readers[node.output[0]]))
            return any(word in node.op_type for word in LAYERS)

        return [
            name
            for name, tensor in self.stored.items()
            if sum(size > 1 for size in tensor.dims) > 1 and any(map(is_layer, self.readers[name]))
        ]

    def activations(self):
        """The names of each one's scale and zero point."""
        found = {}
        for node in self.nodes:
            if node.op_type == "QuantizeLinear" and node.input[0] not in self.stored:
                found.setdefault(tuple(node.input[1:3]), []).append(node.input[0])
            elif node.op_type in ("QLinearConv", "QLinearMatMul", "QLinearAdd", "QLinearMul"):
                found.setdefault(tuple(node.input[6:8]), []).append(node.output[0])
        return [(*names, tensors) for names, tensors in found.items() if names[0] in self.stored]


def swap_weights(twin, random):
    name = random.choice(twin.weights())
    own = twin.stored[name]
    alike = [
        each
        for each in twin.weights()
        if each != name and twin.stored[each].dims == own.dims
        if twin.stored[each].data_type == own.data_type
    ]
    other = random.choice(alike)
    own.name, twin.stored[other].name = other, name
    return twin.results_after(name) + twin.results_after(other)


def swap_filters(twin, random):
    name = random.choice(twin.weights())
    order = list(range(twin.stored[name].dims[0]))
    for _ in range(1 + len(order) // 64):
        a, b = random.sample(range(len(order)), 2)
        order[a], order[b] = order[b], order[a]
    twin.change(name, lambda data: data[order])
    return twin.results_after(name)


def scale_weight(twin, random):
    name = scaled = random.choice(twin.weights())
    if helper.tensor_dtype_to_np_dtype(twin.stored[name].data_type).kind != "f":
        reader = twin.readers[name][0]
        scaled = reader.input[list(reader.input).index(name) + 1]
        if reader.op_type.endswith("Integer"):
            scaled = name.removesuffix("_quantized") + "_scale"
    factor = random.choice(WEIGHT_FACTORS)
    twin.change(scaled, lambda data: data * factor)
    return twin.results_after(name)


def change_range(twin, random):
    scale, _, tensors = random.choice(twin.activations())
    factor = random.choice(RANGE_FACTORS)
    twin.change(scale, lambda data: data * factor)
    return tensors


def shift_zero_point(twin, random):
    _, zero, tensors = random.choice(twin.activations())
    steps = random.choice(ZERO_POINT_STEPS)
    twin.change(zero, lambda data: (data.astype(int) + steps).astype(data.dtype))
    return tensors


def change_attribute(twin, random):
    def changes(node):
        own = {each.name: helper.get_attribute_value(each) for each in node.attribute}
        if (pads := own.get("pads")) and len(pads) == 4 and pads[0]:
            yield "pads", [pads[0] + pads[2], pads[1], 0, pads[3]]
        if "Softmax" in node.op_type:
            yield "axis", -2
        if "epsilon" in own:
            yield "epsilon", 0.5
        if node.op_type == "Gemm":
            yield "alpha", 0.7

    node, (key, value) = random.choice([(n, each) for n in twin.nodes for each in changes(n)])
    kept = [each for each in node.attribute if each.name != key]
    node.ClearField("attribute")
    node.attribute.extend([*kept, helper.make_attribute(key, value)])
    return list(node.output)


def change_operator(twin, random):
    node = random.choice([each for each in twin.nodes if each.op_type in OPERATORS])
    node.op_type = OPERATORS[node.op_type]
    if node.op_type == "Softsign":
        node.ClearField("attribute")
    return list(node.output)
