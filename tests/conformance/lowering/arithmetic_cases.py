"""Operators on each element and along axes, over their options."""

import itertools

import numpy as np

from .graphs import FLAGS, IMAGE, RANDOM, TYPES, Graph, Input, fed, ints, scalar, single, weights
from .layer_cases import ACTIVATIONS

POSITIVE = Input(IMAGE, between=(1, 9))
PAIRS = [(IMAGE, IMAGE), (IMAGE, (4,)), ((), (2, 3)), ((3, 1), (2, 1, 5)), ((1, 4), (-1, 4))]


def arithmetic():
    for op, operands, activation in itertools.product(
        ["ADD", "SUB", "MUL", "DIV"], PAIRS, ACTIVATIONS
    ):
        if op == "DIV":
            # LiteRT's quantised kernel shifts too far where a quotient is tiny.
            operands = [
                Input(operands[0], between=(3, 9) if activation % 2 else (-9, -3)),
                Input(operands[1], between=(1, 9)),
            ]
        yield single(op, operands, op.title(), fusedActivationFunction=activation)
    for op in ["ADD", "SUB", "MUL", "DIV"]:
        yield single(op, [(5, 2), ints(3, -2)], op.title(), "int32", fusedActivationFunction=2)
        yield single(op, [(5, 2), ints(3, -2)], op.title(), "int32")
    for op, operands in itertools.product(["MAXIMUM", "MINIMUM", "SQUARED_DIFFERENCE"], PAIRS):
        yield single(op, operands)
    for slope in [(1, 1, 4), (4,), (9, 8, 4), (1,)]:
        yield single("PRELU", [IMAGE, weights(*slope)])
    for op in ["RELU", "RELU6", "LOGISTIC", "TANH", "HARD_SWISH"]:
        yield single(op, [IMAGE])
    for op in ["SQRT", "RSQRT", "LOG"]:
        yield single(op, [POSITIVE])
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


def functions():
    plain = "ABS CEIL COS ELU EXP FLOOR NEG RELU_0_TO_1 RELU_N1_TO_1 ROUND SIGN SIN SQUARE"
    for op in plain.split():
        yield single(op, [IMAGE])
    yield single("ROUND", [fed(np.arange(-3, 3, 0.5, "f"))])
    for is_approximate in FLAGS:
        yield single("GELU", [IMAGE], "Gelu", approximate=is_approximate)
    yield single("POW", [POSITIVE, Input((4,), between=(0, 3))])
    yield single("ADD_N", [IMAGE] * 3)
    yield single("ATAN2", [IMAGE, IMAGE])
    edges = np.array([-1, -0.0, 0, 1], "f")
    yield single("ATAN2", [fed(np.repeat(edges, 4)), fed(np.tile(edges, 4))])
    for op, divisor in itertools.product(["FLOOR_DIV", "FLOOR_MOD"], [(1, 5), (-5, -1)]):
        yield single(op, [IMAGE, Input((4,), between=divisor)])
    yield single("BITWISE_XOR", [IMAGE, (4,)], elements="int32")
    yield single("RIGHT_SHIFT", [IMAGE, Input((4,), between=(0, 6))], elements="int32")
    for least, bits in [(-3.0, 8), (0.5, 4), (-9.0, 16)]:
        yield single("FAKE_QUANT", [IMAGE], "FakeQuant", min=least, max=5.0, numBits=bits)
    yield single("BUCKETIZE", [IMAGE], "Bucketize", dtype="int32", boundaries=[-2.0, 0.0, 1.5])
    kinds = ["float32", "float16", "int64", "int32", "int16", "uint8", "bool"]
    for source, target in itertools.product(kinds, kinds):
        yield single("CAST", [Input((3, 5), source, (0, 9))], dtype=target)


def conditions():
    comparisons = ["EQUAL", "NOT_EQUAL", "LESS", "LESS_EQUAL", "GREATER", "GREATER_EQUAL"]
    for op, elements in itertools.product(comparisons, ["float32", "int32"]):
        yield single(op, [IMAGE, (4,)], elements=elements, dtype="bool")
    for op in ["LOGICAL_AND", "LOGICAL_OR", "EQUAL", "NOT_EQUAL"]:
        yield single(op, [IMAGE, (4,)], elements="bool")
    yield single("LOGICAL_NOT", [IMAGE], elements="bool")
    for shape in [IMAGE, (-1,), ()]:
        yield single("SELECT", [Input(shape, "bool"), IMAGE, IMAGE])
    yield single("SELECT_V2", [Input((8, 1), "bool"), IMAGE, ()])
    yield single("WHERE", [IMAGE], elements="bool", dtype="int64")


def reductions():
    for axes, keep in itertools.product([(1, 2), (-1,), (0, 3, -1), ()], FLAGS):
        for op in ["SUM", "REDUCE_MAX", "REDUCE_MIN"]:
            yield single(op, [IMAGE, ints(*axes)], "Reducer", keepDims=keep)
        for op in ["REDUCE_ANY", "REDUCE_ALL"]:
            yield single(op, [IMAGE, ints(*axes)], "Reducer", "bool", keepDims=keep)
        operands = [Input((-1, 2, 2, 2), between=(1, 3)), ints(*axes)]
        yield single("REDUCE_PROD", operands, "Reducer", keepDims=keep)
    for op, axis, out in itertools.product(["ARG_MAX", "ARG_MIN"], (1, -1), ["int32", "int64"]):
        table = op.title().replace("_", "")
        yield single(op, [IMAGE, ints(axis)], table, dtype=out, outputType=TYPES[out])
    for axis, exclusive, reverse in itertools.product((1, -1), FLAGS, FLAGS):
        options = {"exclusive": exclusive, "reverse": reverse}
        yield single("CUMSUM", [IMAGE, scalar(axis)], "Cumsum", **options)
    yield single("LOG_SOFTMAX", [(-1, 7)])
    yield single("L2_NORMALIZATION", [IMAGE], "L2Norm")
    for radius in (1, 5):
        options = {"radius": radius, "bias": 2.0, "alpha": 0.1, "beta": 0.6}
        table = "LocalResponseNormalization"
        yield single("LOCAL_RESPONSE_NORMALIZATION", [IMAGE], table, **options)


def choices():
    for count in [scalar(3), fed(scalar(2))]:
        yield single("TOPK_V2", [IMAGE, count], dtype=[None, "int32"])
    for out in ["int32", "int64"]:
        yield single("UNIQUE", [(20,)], "Unique", "int32", dtype=[None, out], idxOutType=TYPES[out])
    corners = RANDOM.integers(0, 3, (30, 2))
    boxes = np.hstack([corners, corners + RANDOM.integers(1, 3, (30, 2))]).astype("f")
    for most, overlap in itertools.product([scalar(4), scalar(25), fed(scalar(6))], (0.3, 0.5)):
        operands = [fed(boxes), (30,), most, scalar(overlap, "f"), scalar(-1, "f")]
        yield single("NON_MAX_SUPPRESSION_V4", operands, dtype=["int32", "int32"])
        operands.append(scalar(0, "f"))
        yield single("NON_MAX_SUPPRESSION_V5", operands, dtype=["int32", None, "int32"])


def spectra():
    for op, (shape, lengths) in itertools.product(
        ["COMPLEX_ABS", "REAL", "IMAG"],
        [((-1, 1, 400), (1, 512)), ((2, 5, 20), (4, 16)), ((3, 6), (4, 8))],
    ):
        graph = Graph()
        spectrum = graph.add("RFFT2D", [shape, ints(*lengths)], dtype="complex64")
        if lengths[0] == 1:
            options = {"dtype": "complex64", "squeezeDims": [-2]}
            spectrum = graph.add("SQUEEZE", [spectrum], "Squeeze", **options)
            spectrum = graph.add("RESHAPE", [spectrum, ints(-1)], dtype="complex64")
        graph.add(op, [spectrum])
        yield op, graph


FAMILIES = (arithmetic, functions, conditions, reductions, choices, spectra)
