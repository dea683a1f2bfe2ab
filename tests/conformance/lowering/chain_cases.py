"""Chains that onnxruntime's optimiser would change, and edges of its kernels."""

import itertools

import numpy as np

from .graphs import IMAGE, Graph, Input, fed, ints, scalar, scaled, single, weights
from .structure_cases import repeat

STEP = {"strideH": 1, "strideW": 1}


def padded_pools():
    for op, width in itertools.product(["MAX_POOL_2D", "AVERAGE_POOL_2D"], (1, 2)):
        graph = Graph()
        x = graph.add("CONV_2D", [IMAGE, weights(4, 1, 1, 4), weights(4)], "Conv2D", **STEP)
        x = graph.add("PAD", [x, ints([0, 0], [width] * 2, [width] * 2, [0, 0])])
        graph.add(op, [x], "Pool2D", padding=1, filterHeight=2, filterWidth=2, **STEP)
        yield op, graph


def partly_quantised():
    def quantise(graph, x, scale):
        index = graph.add("QUANTIZE", [x], dtype="int8")
        graph.graph.tensors[index].quantization = scaled(scale)
        return index

    graph = Graph()
    x = graph.add("DEQUANTIZE", [quantise(graph, (4, 64), 0.1)])
    matrix = weights(32, 64) / 8
    matrix[0, 0] = 9  # To quantise these weights would lose the others.
    x = graph.add("FULLY_CONNECTED", [x, matrix, weights(32)], "FullyConnected")
    quantise(graph, x, 0.1)
    graph.runs_whole = True
    yield "FULLY_CONNECTED", graph

    graph = Graph()
    graph.add("DEQUANTIZE", [quantise(graph, quantise(graph, (4, 64), 0.5), 0.0625)])
    graph.runs_whole = True
    yield "QUANTIZE", graph

    graph = Graph("int8")
    graph.add("SOFTMAX", [fed(ints([127, -128, -128], dtype=np.int8))], "Softmax", beta=1.0)
    for tensor, grid in zip(graph.graph.tensors, [(0.2, 0), (1 / 256, -128)], strict=True):
        tensor.quantization = scaled(*grid)
    yield "SOFTMAX", graph


def edges():
    for op, dtype in [("REDUCE_ALL", "bool"), ("REDUCE_ANY", "bool"), ("REDUCE_MAX", "float32")]:
        graph = Graph(dtype)
        part = graph.add("SLICE", [(4, 3), ints(0, 0), fed(ints(0, 3))])
        graph.add(op, [part, ints(0)], "Reducer")
        yield op, graph
    large = ints(3_000_000_000, -3_000_000_000, 5, 1 << 40, dtype=np.int64)
    for op in ["MAXIMUM", "MINIMUM"]:
        yield single(op, [fed(large), fed(large * 0)], elements="int64")
    yield single("REDUCE_MAX", [fed(large[:3]), ints(0)], "Reducer", "int64")
    yield single(
        "RIGHT_SHIFT", [fed(ints(2**32 - 1, dtype="u4")), ints(31, dtype="u4")], elements="uint32"
    )
    yield single("RANGE", [scalar(0, "f"), fed(scalar(0.3, "f")), scalar(0.1, "f")])
    yield single("SELECT", [Input((1,), "bool"), (), ()])

    graph = Graph()
    x = graph.operand(IMAGE)
    rank = graph.add("RANK", [x], dtype="int32")
    graph.add(
        "SUM", [x, graph.add("RANGE", [scalar(1), rank, scalar(1)], dtype="int32")], "Reducer"
    )
    yield "SUM", graph

    def grow(body, x, axis):
        joined = body.add("CONCATENATION", [x, weights(1, 3)], "Concatenation")
        return [body.add("CUMSUM", [joined, axis], "Cumsum"), axis]

    graph = Graph()
    grown, _ = repeat(graph, 3, [((2, 3), Input((2, 3))), (scalar(1), Input((), "int32"))], grow)
    graph.add("SHAPE", [grown], "Shape", "int32", outType=2)
    yield "WHILE", graph


FAMILIES = (padded_pools, partly_quantised, edges)
