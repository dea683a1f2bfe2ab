"""One-operator TFLite models, over the options of each operator that is lowered."""

import itertools

import numpy as np
from ai_edge_litert import schema_py_generated as schema
from tflite_models import made, packed

SAME, VALID = 0, 1
PADDINGS = (SAME, VALID)
ACTIVATIONS = (0, 1, 2, 3)  # LiteRT's kernels ignore the fourth, TANH.
FLAGS = (False, True)
TYPES = {"float32": 0, "float16": 1, "int32": 2, "int64": 4}
RANDOM = np.random.default_rng(0)
IMAGE = (-1, 9, 8, 4)


def weights(*shape, dtype=np.float32):
    return RANDOM.standard_normal(shape).astype(dtype)


def ints(*numbers, dtype=np.int32):
    return np.array(numbers, dtype)


class Graph:
    """An operand is a tensor's index, an array, None, or the shape of a new input."""

    def __init__(self, dtype="float32"):
        self.dtype, self.codes, self.buffers = dtype, [], [schema.BufferT()]
        self.graph = made(schema.SubGraphT, name="main", tensors=[], inputs=[], operators=[])

    def tensor(self, dtype, **fields):
        index = len(self.graph.tensors)
        fields = {"name": f"t{index}", "type": TYPES[str(dtype)], "shape": [], **fields}
        self.graph.tensors.append(made(schema.TensorT, **fields))
        return index

    def operand(self, given):
        if isinstance(given, tuple):
            shape = [1 if size < 0 else size for size in given]
            self.graph.inputs.append(self.tensor(self.dtype, shape=shape, shapeSignature=given))
            return self.graph.inputs[-1]
        if isinstance(given, np.ndarray):
            self.buffers.append(made(schema.BufferT, data=np.frombuffer(given.tobytes(), np.uint8)))
            return self.tensor(given.dtype, shape=given.shape, buffer=len(self.buffers) - 1)
        return -1 if given is None else given

    def add(self, op, operands, table=None, dtype=None, **options):
        inputs = [self.operand(each) for each in operands]
        self.graph.outputs = [self.tensor(dtype or self.dtype)]
        operator = made(
            schema.OperatorT, opcodeIndex=len(self.codes), inputs=inputs, outputs=self.graph.outputs
        )
        if table:
            operator.builtinOptionsType = getattr(schema.BuiltinOptions, f"{table}Options")
            operator.builtinOptions = made(getattr(schema, f"{table}OptionsT"), **options)
        code = getattr(schema.BuiltinOperator, op)
        fields = {"builtinCode": code, "deprecatedBuiltinCode": min(code, 127), "version": 1}
        if op == "TRANSPOSE_CONV":
            fields["version"] = 4
        self.codes.append(made(schema.OperatorCodeT, **fields))
        self.graph.operators.append(operator)
        return self.graph.outputs[0]

    def packed(self):
        fields = {"operatorCodes": self.codes, "subgraphs": [self.graph], "buffers": self.buffers}
        return packed(made(schema.ModelT, version=3, **fields))


def single(op, operands, table=None, elements="float32", **options):
    graph = Graph(elements)
    graph.add(op, operands, table, **options)
    return op, graph


def windows(*more):
    for i, (padding, stride, *rest) in enumerate(
        itertools.product(PADDINGS, [(1, 1), (2, 3), (4, 2)], *more)
    ):
        options = {"padding": padding, "strideH": stride[0], "strideW": stride[1]}
        yield {**options, "fusedActivationFunction": ACTIVATIONS[i * 3 // 2 % 4]}, *rest


def layers():
    for options, dilation, size, choice in windows([(1, 1), (2, 3)], [(1, 1), (3, 2)], (1, 2)):
        options |= {"dilationHFactor": dilation[0], "dilationWFactor": dilation[1]}
        operands = [IMAGE, weights(6, *size, 4 // choice), weights(6)]
        yield single("CONV_2D", operands, "Conv2D", **options)
        operands = [IMAGE, weights(1, *size, 4 * choice), weights(4 * choice)]
        options["depthMultiplier"] = choice
        yield single("DEPTHWISE_CONV_2D", operands, "DepthwiseConv2D", **options)
    plain = {"strideH": 1, "strideW": 1}
    yield single("CONV_2D", [(-1, -1, -1, 4), weights(2, 3, 3, 4), weights(2)], "Conv2D", **plain)
    yield single("CONV_2D", [IMAGE, (2, 3, 3, 4), (2,)], "Conv2D", **plain)
    yield single(
        "DEPTHWISE_CONV_2D", [IMAGE, weights(1, 3, 3, 8), weights(8)], "DepthwiseConv2D", **plain
    )
    for options, op, size in windows(["AVERAGE_POOL_2D", "MAX_POOL_2D"], [(1, 1), (2, 3), (9, 8)]):
        yield single(op, [IMAGE], "Pool2D", filterHeight=size[0], filterWidth=size[1], **options)
    for options, size, extra, bias in windows([(1, 1), (3, 2), (4, 5)], (0, 1), FLAGS):
        strides = np.array([options["strideH"], options["strideW"]])
        least = np.array([2, 3]) * strides + (1 if options["padding"] == SAME else size)
        shape = ints(2, *(least + extra * (strides - 1)), 5)
        operands = [shape, weights(5, *size, 4), (2, 3, 4, 4), *([weights(5)] if bias else [])]
        yield single("TRANSPOSE_CONV", operands, "TransposeConv", **options)
    for shape, keep, bias, activation in itertools.product(
        [(-1, 6), (-1, 2, 6), (6,), (-1, 3, 4)], FLAGS, FLAGS, (0, 3)
    ):
        if not keep or shape[-1] == 6:
            operands = [shape, weights(5, 6), weights(5) if bias else None]
            options = {"keepNumDims": keep, "fusedActivationFunction": activation}
            yield single("FULLY_CONNECTED", operands, "FullyConnected", **options)


def arithmetic():
    pairs = [(IMAGE, IMAGE), (IMAGE, (4,)), ((), (2, 3)), ((3, 1), (2, 1, 5)), ((1, 4), (-1, 4))]
    for op, operands, activation in itertools.product(
        ["ADD", "SUB", "MUL", "DIV"], pairs, ACTIVATIONS
    ):
        yield single(op, operands, op.title(), fusedActivationFunction=activation)
    for op in ["ADD", "SUB", "MUL", "DIV"]:
        yield single(op, [(5, 2), ints(3, -2)], op.title(), "int32", fusedActivationFunction=2)
        yield single(op, [(5, 2), ints(3, -2)], op.title(), "int32")
    for op, operands in itertools.product(["MAXIMUM", "SQUARED_DIFFERENCE"], pairs):
        yield single(op, operands)
    for slope in [(1, 1, 4), (4,), (9, 8, 4), (1,)]:
        yield single("PRELU", [IMAGE, weights(*slope)])
    for op in ["RELU", "RELU6", "LOGISTIC", "TANH", "HARD_SWISH"]:
        yield single(op, [IMAGE])
    for op in ["SQRT", "RSQRT"]:
        graph = Graph()
        graph.add(op, [graph.add("SQUARED_DIFFERENCE", [IMAGE, weights(4)])])
        yield op, graph
    for number, shape in itertools.product([0.25, 1.0, 2.0], [IMAGE, (7,)]):
        yield single("LEAKY_RELU", [shape], "LeakyRelu", alpha=number)
        yield single("SOFTMAX", [shape], "Softmax", beta=number)
    for axes, keep in itertools.product([(1, 2), (-1,), (0, 3, -1), (0, 1, 2, 3)], FLAGS):
        yield single("MEAN", [IMAGE, ints(*axes)], "Reducer", keepDims=keep)
    yield single("MEAN", [IMAGE, ints()], "Reducer")
    yield single("MEAN", [(4, 7), ints(1)], "Reducer", "int32")
    yield single("ADD", [(4, 7), (7,)], "Add", "int64", fusedActivationFunction=1)
    yield single("MEAN", [IMAGE, np.array(1, np.int32)], "Reducer")
    graph = Graph()
    graph.add("MUL", [IMAGE, graph.add("DEQUANTIZE", [weights(8, 4, dtype=np.float16)])], "Mul")
    yield "DEQUANTIZE", graph


def resizes():
    for op, size, (corners, half), shape in itertools.product(
        ["RESIZE_BILINEAR", "RESIZE_NEAREST_NEIGHBOR"],
        [(18, 16), (27, 56), (4, 6), (1, 1), (9, 8), (17, 3), (369, 5)],
        [(False, False), (True, False), (False, True)],
        [IMAGE, (2, 3, 1, 1)],
    ):
        table = op.title().replace("_", "")
        yield single(op, [shape, ints(*size)], table, alignCorners=corners, halfPixelCenters=half)


def transposed_resizes():
    for op, order in itertools.product(
        ["RESIZE_BILINEAR", "RESIZE_NEAREST_NEIGHBOR"], itertools.permutations([1, 2, 3])
    ):
        graph = Graph()
        turned = graph.add("TRANSPOSE", [IMAGE, ints(0, *order)])
        resized = graph.add(op, [turned, ints(5, 7)], op.title().replace("_", ""))
        graph.add("TRANSPOSE", [resized, ints(0, *order)])
        yield op, graph


def strided_slices():
    for _ in range(150):
        count = int(RANDOM.integers(1, 5))
        begin, end = RANDOM.integers(-11, 11, (2, count))
        steps = RANDOM.choice([1, 1, 2, 3, -1, -2], count)
        begin_mask, end_mask = RANDOM.integers(0, 16, 2) | RANDOM.integers(0, 16, 2)
        role = RANDOM.choice(["plain", "shrinkAxisMask", "ellipsisMask", "newAxisMask"])
        options = {"beginMask": begin_mask, "endMask": end_mask}
        if role != "plain":
            entry = int(RANDOM.integers(count))
            begin[entry], steps[entry], options[role] = RANDOM.integers(-3, 3), 1, 1 << entry
        operands = [(3, 9, 8, 4), ints(*begin), ints(*end), ints(*steps)]
        yield single("STRIDED_SLICE", operands, "StridedSlice", **options)
    operands = [IMAGE, ints(0, -4, 1), ints(0, 2, 3), ints(1, 1, 2)]
    yield single("STRIDED_SLICE", operands, "StridedSlice", beginMask=1, endMask=1)
    relative = [(3, 9), ints(1, -4), ints(1, 3), ints(1, 2)]
    yield single("STRIDED_SLICE", relative, "StridedSlice", offset=True)
    yield single("STRIDED_SLICE", operands, "StridedSlice", shrinkAxisMask=1, endMask=2)


def movements():
    for count, axis in itertools.product([1, 2, 3], [0, 2, -1]):
        yield single("CONCATENATION", [IMAGE] * count, "Concatenation", axis=axis)
    for shape in [(-1, 288), (-1,), (-1, 3, 4), (9, -1, 2)]:
        yield single("RESHAPE", [IMAGE, ints(*shape)])
        yield single("RESHAPE", [IMAGE], "Reshape", newShape=shape)
    yield single("RESHAPE", [(1, 1), ints()])
    yield single("RESHAPE", [(1, 1)], "Reshape", newShape=[])
    for shape, axes in [((1, 3, 1), []), ((-1, 1, 1, 4), [1, -2]), ((1, 1), [0, 1])]:
        yield single("SQUEEZE", [shape], "Squeeze", squeezeDims=axes)
    for order in [(0, 3, 1, 2), (3, 2, 1, 0), (0, 1, 2, 3), (1, 0, -1, 2)]:
        yield single("TRANSPOSE", [IMAGE, ints(*order)])
    for dtype in (np.int32, np.int64):
        yield single("PAD", [IMAGE, ints([0, 0], [1, 2], [0, 3], [4, 0], dtype=dtype)])
        yield single("PAD", [(-1, 2), ints([1, 0], [0, 0], dtype=dtype)])
        operands = [IMAGE, ints(0, 1, 2, 0, dtype=dtype), ints(-1, 3, -1, 4, dtype=dtype)]
        yield single("SLICE", operands)
        name = np.dtype(dtype).name
        yield single("SHAPE", [IMAGE], "Shape", dtype=name, outType=TYPES[name])


def shape_arithmetic():
    for last in ("RESHAPE", "RESIZE_BILINEAR"):
        graph = Graph()
        x = graph.operand(IMAGE)
        sizes = graph.add("SHAPE", [x], "Shape", "int32", outType=TYPES["int32"])
        ends = [ints(0), ints(1)] if last == "RESHAPE" else [ints(1), ints(3)]
        part = graph.add("STRIDED_SLICE", [sizes, *ends, ints(1)], "StridedSlice", "int32")
        if last == "RESHAPE":
            graph.add(
                last, [x, graph.add("CONCATENATION", [part, ints(-1)], "Concatenation", "int32")]
            )
        else:
            graph.add(
                last, [x, graph.add("MUL", [part, ints(2)], "Mul", "int32")], "ResizeBilinear"
            )
        yield last, graph


def without_biases():
    """LiteRT cannot run these, so each comes with its twin, whose bias is zero."""
    for op, table in [("CONV_2D", "Conv2D"), ("DEPTHWISE_CONV_2D", "DepthwiseConv2D")]:
        filters = weights(4 if op == "CONV_2D" else 1, 3, 3, 4)
        _, graph = single(op, [IMAGE, filters, np.zeros(4, "f")], table, strideH=1, strideW=1)
        twin, operator = graph.packed(), graph.graph.operators[0]
        for rest in ([-1], []):
            operator.inputs = operator.inputs[:2] + rest
            yield f"{op}_nobias{len(rest)}.tflite", graph.packed()
            yield f"{op}_nobias{len(rest)}.twin", twin


def models():
    families = (
        layers,
        arithmetic,
        resizes,
        transposed_resizes,
        strided_slices,
        movements,
        shape_arithmetic,
    )
    cases = itertools.chain.from_iterable(family() for family in families)
    plain = {f"{op}_{i}.tflite": graph.packed() for i, (op, graph) in enumerate(cases)}
    return plain | dict(without_biases())
