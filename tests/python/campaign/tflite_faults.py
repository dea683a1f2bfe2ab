"""The same for a TFLite model."""

from pathlib import Path

import numpy as np
from ai_edge_litert import schema_py_generated as schema
from tflite_models import packed

from .kinds import RANGE_FACTORS, WEIGHT_FACTORS, ZERO_POINT_STEPS

OP = schema.BuiltinOperator
LAYERS = {OP.CONV_2D, OP.DEPTHWISE_CONV_2D, OP.FULLY_CONNECTED}
OPERATORS = {
    OP.ADD: (OP.SUB, "SubOptions"),
    OP.GELU: (OP.HARD_SWISH, "HardSwishOptions"),
    OP.MAX_POOL_2D: (OP.AVERAGE_POOL_2D, None),
    OP.MUL: (OP.ADD, "AddOptions"),
    OP.SUB: (OP.ADD, "AddOptions"),
    OP.SUM: (OP.MEAN, None),
    OP.MEAN: (OP.SUM, None),
}


class Twin:
    def __init__(self, path):
        self.model = schema.ModelT.InitFromPackedBuf(bytearray(Path(path).read_bytes()), 0)
        self.graph = self.model.subgraphs[0]
        self.tensors, self.operators = self.graph.tensors, self.graph.operators

    def save(self, path):
        Path(path).write_bytes(packed(self.model))

    def code_of(self, operator):
        code = self.model.operatorCodes[operator.opcodeIndex]
        return max(code.builtinCode, code.deprecatedBuiltinCode)

    def results_of(self, *operators):
        return [self.tensors[n].name.decode() for each in operators for n in each.outputs]

    def results_after(self, name):
        def reads(operator):
            return any(n >= 0 and self.tensors[n].name.decode() == name for n in operator.inputs)

        return self.results_of(*filter(reads, self.operators))

    def weights(self):
        """With their layers."""
        layers = [each for each in self.operators if self.code_of(each) in LAYERS]
        found = [(self.tensors[each.inputs[1]], each) for each in layers]
        return [each for each in found if self.model.buffers[each[0].buffer].data is not None]

    def activations(self):
        found = [(self.tensors[each.outputs[0]], each) for each in self.operators]
        return [(t, op) for t, op in found if t.type == schema.TensorType.INT8 and t.quantization]


def swap_weights(twin, random):
    own, layer = random.choice(twin.weights())
    alike = [e for e in twin.weights() if e[0] is not own and list(e[0].shape) == list(own.shape)]
    other, other_layer = random.choice(alike)
    own.buffer, other.buffer = other.buffer, own.buffer
    return twin.results_of(layer, other_layer)


def swap_filters(twin, random):
    weight, layer = random.choice(twin.weights())
    buffer = twin.model.buffers[weight.buffer]
    filters = np.array(buffer.data).reshape(weight.shape[0], -1)
    for _ in range(1 + len(filters) // 64):
        places = random.sample(range(len(filters)), 2)
        filters[places] = filters[places[::-1]]
    buffer.data = filters.ravel()
    return twin.results_of(layer)


def scale_weight(twin, random):
    weight, layer = random.choice(twin.weights())
    factor = np.float32(random.choice(WEIGHT_FACTORS))
    if weight.type == schema.TensorType.FLOAT32:
        buffer = twin.model.buffers[weight.buffer]
        buffer.data = (np.array(buffer.data).view(np.float32) * factor).view(np.uint8)
    elif weight.quantization.details:
        raise IndexError("its scales are a tensor")
    else:
        weight.quantization.scale = weight.quantization.scale * factor
    return twin.results_of(layer)


def change_range(twin, random):
    tensor, operator = random.choice(twin.activations())
    factor = np.float32(random.choice(RANGE_FACTORS))
    tensor.quantization.scale = tensor.quantization.scale * factor
    return twin.results_of(operator)


def shift_zero_point(twin, random):
    tensor, operator = random.choice(twin.activations())
    zero = tensor.quantization.zeroPoint + random.choice(ZERO_POINT_STEPS)
    tensor.quantization.zeroPoint = zero.astype(np.int8).astype(np.int64)
    return twin.results_of(operator)


def change_attribute(twin, random):
    def changes(operator):
        options = operator.builtinOptions
        if hasattr(options, "fusedActivationFunction"):
            yield "fusedActivationFunction", int(not options.fusedActivationFunction)
        if hasattr(options, "beta"):
            yield "beta", 0.5

    found = [(each, change) for each in twin.operators for change in changes(each)]
    operator, change = random.choice(found)
    setattr(operator.builtinOptions, *change)
    return twin.results_of(operator)


def change_operator(twin, random):
    operator = random.choice([each for each in twin.operators if twin.code_of(each) in OPERATORS])
    code, options = OPERATORS[twin.code_of(operator)]
    operator.opcodeIndex = len(twin.model.operatorCodes)
    twin.model.operatorCodes.append(schema.OperatorCodeT(min(code, 127), builtinCode=code))
    if options:
        operator.builtinOptionsType = getattr(schema.BuiltinOptions, options)
        operator.builtinOptions = getattr(schema, f"{options}T")()
    return twin.results_of(operator)
