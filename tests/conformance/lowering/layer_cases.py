"""Operators with weights or a window, over their options."""

import copy
import itertools

import numpy as np

from .graphs import FLAGS, IMAGE, Graph, Input, fed, ints, single, weights

SAME, VALID = 0, 1
PADDINGS = (SAME, VALID)
ACTIVATIONS = (0, 1, 2, 3)  # LiteRT's kernels ignore the fourth, TANH.
ANY_IMAGE = (-1, -1, -1, 4)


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
    for options, op, size in windows(
        ["AVERAGE_POOL_2D", "MAX_POOL_2D", "L2_POOL_2D"], [(1, 1), (2, 3), (9, 8)]
    ):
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


def dynamic_layers():
    for stride in (1, 2, 3):
        steps = {"strideH": stride, "strideW": 2}
        yield single("CONV_2D", [ANY_IMAGE, weights(2, 3, 4, 4), weights(2)], "Conv2D", **steps)
        for op in ("AVERAGE_POOL_2D", "MAX_POOL_2D"):
            yield single(op, [ANY_IMAGE], "Pool2D", filterHeight=3, filterWidth=2, **steps)
    for padding, size in [(SAME, (6, 8)), (VALID, (7, 9)), (VALID, (8, 10))]:
        operands = [fed(ints(2, *size, 5)), weights(5, 3, 3, 4), (2, 3, 4, 4), weights(5)]
        options = {"padding": padding, "strideH": 2, "strideW": 2}
        yield single("TRANSPOSE_CONV", operands, "TransposeConv", **options)


def products():
    for padding, stride, dilation in itertools.product(PADDINGS, (1, 2), (1, 2)):
        options = {"strideD": stride, "strideH": 1, "strideW": 2, "dilationHFactor": dilation}
        options |= {"padding": padding, "fusedActivationFunction": stride - 1}
        operands = [(-1, 5, 6, 7, 2), weights(3, 2, 3, 2, 4), weights(4)]
        yield single("CONV_3D", operands[: 1 + dilation], "Conv3D", **options)
    batches = [((), ()), ((-1, 2), (2,)), ((2, 1), (1, 3))]
    for (left, right), adj_x, adj_y, is_fed in itertools.product(batches, FLAGS, FLAGS, FLAGS):
        shape = (*right, *((5, 4) if adj_y else (4, 5)))
        operands = [(*left, *((4, 3) if adj_x else (3, 4))), shape if is_fed else weights(*shape)]
        yield single("BATCH_MATMUL", operands, "BatchMatMul", adjX=adj_x, adjY=adj_y)
    for table in [weights(7, 6), weights(7, 2, 4)]:
        yield single("EMBEDDING_LOOKUP", [Input((-1,), "int32", (0, 7)), table])


def resizes():
    for op, size, (corners, half), shape in itertools.product(
        ["RESIZE_BILINEAR", "RESIZE_NEAREST_NEIGHBOR"],
        [(18, 16), (27, 56), (4, 6), (1, 1), (9, 8), (17, 3), (369, 5)],
        [(False, False), (True, False), (False, True)],
        [IMAGE, (2, 3, 1, 1)],
    ):
        table = op.title().replace("_", "")
        yield single(op, [shape, ints(*size)], table, alignCorners=corners, halfPixelCenters=half)


def dynamic_resizes():
    for op, size, (corners, half), is_fed in itertools.product(
        ["RESIZE_BILINEAR", "RESIZE_NEAREST_NEIGHBOR"],
        [ints(10, 7), ints(1, 2)],
        [(False, False), (True, False), (False, True)],
        FLAGS,
    ):
        operands = [IMAGE, fed(size)] if is_fed else [ANY_IMAGE, size]
        table = op.title().replace("_", "")
        yield single(op, operands, table, alignCorners=corners, halfPixelCenters=half)


def transposed_resizes():
    for op, order in itertools.product(
        ["RESIZE_BILINEAR", "RESIZE_NEAREST_NEIGHBOR"], itertools.permutations([1, 2, 3])
    ):
        graph = Graph()
        turned = graph.add("TRANSPOSE", [IMAGE, ints(0, *order)])
        resized = graph.add(op, [turned, ints(5, 7)], op.title().replace("_", ""))
        graph.add("TRANSPOSE", [resized, ints(0, *order)])
        yield op, graph


def without_biases():
    """LiteRT cannot run these, so each comes with its twin, whose bias is zero."""
    for op, rest in itertools.product(["CONV_2D", "DEPTHWISE_CONV_2D"], ([-1], [])):
        filters = weights(4 if op == "CONV_2D" else 1, 3, 3, 4)
        table = "Conv2D" if op == "CONV_2D" else "DepthwiseConv2D"
        _, graph = single(op, [IMAGE, filters, np.zeros(4, "f")], table, strideH=1, strideW=1)
        graph.twin, operator = copy.deepcopy(graph), graph.graph.operators[0]
        operator.inputs = operator.inputs[:2] + rest
        yield op, graph


FAMILIES = (
    layers,
    dynamic_layers,
    products,
    resizes,
    dynamic_resizes,
    transposed_resizes,
    without_biases,
)
