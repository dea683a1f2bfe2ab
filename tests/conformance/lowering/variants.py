"""Makes float32 models into those of other element types, quantised ones too."""

import copy
import itertools

import numpy as np
from ai_edge_litert import schema_py_generated as schema
from tflite_models import made

from .graphs import RANDOM, TYPES, Graph, ints, scaled, weights
from .litert import LiteRt

FLOAT = TYPES["float32"]
PLAIN_TYPES = ["int32", "int64", "int16", "int8", "uint8", "bool", "float64"]
QUANTISED_TYPES = ["int8", "uint8", "int16"]
# The operands of a layer's input, weights and bias, and the axis of its channels.
LAYERS = {
    "CONV_2D": (0, 1, 2, 0),
    "DEPTHWISE_CONV_2D": (0, 1, 2, 3),
    "FULLY_CONNECTED": (0, 1, 2, 0),
    "TRANSPOSE_CONV": (2, 1, 3, 0),
    "BATCH_MATMUL": (0, 1, 2, None),
    "EMBEDDING_LOOKUP": (0, 1, 2, 0),
}
# These have scales of their own for their results. All others keep their input's.
RESCALING = {
    *("ABS", "ADD", "DIV", "EXP", "LOG", "MUL", "RSQRT", "SQRT", "SQUARED_DIFFERENCE", "SUB"),
    *("ELU", "GELU", "HARD_SWISH", "LEAKY_RELU", "PRELU", "MEAN", "REDUCE_PROD", "SUM"),
    *("RELU", "RELU6", "RELU_0_TO_1", "RELU_N1_TO_1"),
    *LAYERS,
}
FIXED_RANGES = {
    "LOGISTIC": (0, 1),
    "SOFTMAX": (0, 1),
    "TANH": (-1, 1),
    "L2_NORMALIZATION": (-1, 1),
    "LOG_SOFTMAX": (-255 / 16, 1 / 16),
}


# LiteRT does not refuse these, but misreads the bytes or overflows.
MISREAD = {
    ("DEPTHWISE_CONV_2D", "dynamic_int8_False"),
    ("DEPTHWISE_CONV_2D", "qint16_int4"),
    ("PRELU", "qint16"),
    ("REDUCE_PROD", "qint16"),
    *itertools.product(["MATRIX_DIAG", "MATRIX_SET_DIAG"], ["bool", "float64"]),
}


def data_of(graph, tensor):
    data = graph.model.buffers[tensor.buffer].data
    return None if data is None else np.frombuffer(data, np.float32).reshape(tensor.shape)


def optional_copy(graph):
    variant = copy.deepcopy(graph)
    variant.is_optional = True
    return variant, [tensor for tensor in variant.graph.tensors if tensor.type == FLOAT]


def with_type(graph, dtype):
    variant, floats = optional_copy(graph)
    for tensor in floats:
        tensor.type = TYPES[dtype]
        if (data := data_of(variant, tensor)) is not None:
            tensor.buffer = variant.buffer(np.ceil(abs(data) * 3).astype(dtype))
    return variant


def grid_over(least, most, dtype):
    """The scale and the zero point with which the type spans those reals."""
    if dtype == "int16":
        return max(-least, most) / 32768, 0
    scale = (most - least) / 256
    return scale, min(round(-least / scale), 255) + np.iinfo(dtype).min


def store(variant, tensor, dtype, scale, zero_point=0, axis=0):
    tensor.type, tensor.quantization = TYPES[dtype], scaled(scale, zero_point, axis)
    if (data := data_of(variant, tensor)) is None:
        return
    steps = (
        np.moveaxis(np.moveaxis(data, axis, -1) / scale, -1, axis) if data.ndim else data / scale
    )
    limits = np.iinfo("int8" if dtype == "int4" else dtype)
    levels = np.clip(np.round(steps) + zero_point, limits.min, limits.max).astype(limits.dtype)
    if dtype == "int4":
        levels = np.append(levels, [0] * (levels.size % 2)).astype(np.uint8) & 15
        levels = levels[::2] | levels[1::2] << 4
    tensor.buffer = variant.buffer(levels)


def store_weights(variant, op, dtype, per_channel):
    """Returns their scales."""
    _, slot, _, axis = LAYERS[op]
    tensor = variant.graph.tensors[variant.graph.operators[0].inputs[slot]]
    data, most = data_of(variant, tensor), 7 if dtype == "int4" else 127
    scale = np.float32(abs(data).max() / most)
    if per_channel and axis is not None:
        scale = abs(np.moveaxis(data, axis, 0)).reshape(data.shape[axis], -1).max(1) / most
    store(variant, tensor, dtype, scale, 128 if dtype == "uint8" else 0, axis if scale.ndim else 0)
    return scale


def has_constant_weights(op, graph):
    if op not in LAYERS:
        return False
    return graph.graph.tensors[graph.graph.operators[0].inputs[LAYERS[op][1]]].buffer != 0


def dynamic_range(op, graph, dtype, per_channel):
    variant, _ = optional_copy(graph)
    store_weights(variant, op, dtype, per_channel)
    options = variant.graph.operators[0].builtinOptions
    if getattr(options, "fusedActivationFunction", 0) > 1:
        options.fusedActivationFunction = 1  # A clamp would shrink the range, but not the error.
    return variant


def quantised(op, graph, dtype, weight_type=None, per_channel=False):
    """With the ranges of one run in floats."""
    run = LiteRt(graph.packed(), graph.inputs, 3)
    run.step()
    variant, floats = optional_copy(graph)
    tensors, operator = variant.graph.tensors, variant.graph.operators[0]
    seen = {tensor.name: run.tensor(tensors.index(tensor)) for tensor in floats}

    def grid(group):
        values = np.concatenate([seen[each.name].ravel() for each in group] + [[0, 0.5]])
        return grid_over(values.min(), values.max(), dtype)

    if has_constant_weights(op, graph):
        slots = [*operator.inputs, -1, -1]
        x, _, bias = (tensors[slots[i]] if slots[i] >= 0 else None for i in LAYERS[op][:3])
        scale = store_weights(variant, op, weight_type or dtype.replace("16", "8"), per_channel)
        if bias is not None:
            store(variant, bias, "int64" if dtype == "int16" else "int32", scale * grid([x])[0])
    for tensor in floats:
        if tensor.type != FLOAT:
            continue
        if op in FIXED_RANGES and tensors.index(tensor) in operator.outputs:
            store(variant, tensor, dtype, *grid_over(*FIXED_RANGES[op], dtype))
        elif op == "TANH" and dtype == "int16":
            store(variant, tensor, dtype, 2**-12)
        else:
            store(variant, tensor, dtype, *grid([tensor] if op in RESCALING else floats))
    return variant


def variants_of(op, graph):
    """By a label. LiteRT has kernels for only some."""
    if len(graph.graph.operators) > 1 or graph.twin or op in ("CAST", "FAKE_QUANT"):
        return
    if all(graph.graph.tensors[index].type != FLOAT for index in graph.graph.operators[0].inputs):
        return
    for dtype in PLAIN_TYPES:
        yield dtype, with_type(graph, dtype)
    looks_up = op == "EMBEDDING_LOOKUP"  # Its result has its table's type, or is float.
    for dtype in QUANTISED_TYPES:
        yield f"q{dtype}", quantised("GATHER" if looks_up else op, graph, dtype)
    if has_constant_weights(op, graph):
        for dtype in () if looks_up else ("int8", "int16"):
            yield f"q{dtype}_channels", quantised(op, graph, dtype, per_channel=True)
            yield f"q{dtype}_int4", quantised(op, graph, dtype, "int4", per_channel=True)
        if op == "BATCH_MATMUL" and len(graph.graph.tensors[1].shape) > 2:
            return  # LiteRT gives the rows of a batch the scales of another.
        for dtype, per_channel in [("int8", False), ("int8", True), ("int4", True)]:
            yield f"dynamic_{dtype}_{per_channel}", dynamic_range(op, graph, dtype, per_channel)


def rescalings():
    grids = {"float32": None, "int8": scaled(0.05, -3), "uint8": scaled(0.02, 99)}
    grids |= {"int16": scaled(3e-4), "int32": scaled(1e-5)}
    pairs = [(a, b) for a in list(grids)[:4] for b in list(grids)[:4]] + [("int16", "int32")]
    for source, target in pairs[1:]:
        op = "DEQUANTIZE" if target == "float32" else "QUANTIZE"
        graph = Graph(source)
        graph.is_optional = True
        graph.add(op, [(-1, 40)], dtype=target)
        for tensor, dtype in zip(graph.graph.tensors, (source, target), strict=True):
            tensor.quantization = grids[dtype]
        yield op, graph
    graph = Graph()
    levels = RANDOM.integers(-99, 99, (2, 3, 4)).astype(np.int8)
    graph.add("DEQUANTIZE", [graph.constant(levels, quantization=scaled([1, 2, 3], [4, 5, 6], 1))])
    yield "DEQUANTIZE", graph


def blocks():
    for count in (1, 2):
        graph = Graph()
        scales = graph.constant(abs(weights(8, count, dtype=np.float16)))
        details = made(
            schema.BlockwiseQuantizationT, scales=scales, zeroPoints=-1, blockSize=64 // count
        )
        kind = schema.QuantizationDetails.BlockwiseQuantization
        grid = made(schema.QuantizationParametersT, detailsType=kind, details=details)
        data = graph.buffer(RANDOM.integers(0, 256, 8 * 32).astype(np.uint8))
        matrix = graph.tensor("int4", shape=[8, 64], buffer=data, quantization=grid)
        graph.add("FULLY_CONNECTED", [(2, 64), matrix, weights(8)], "FullyConnected")
        yield "FULLY_CONNECTED", graph


def sparse_constant(graph, dense, width):
    """In blocks of `width` along the second axis."""
    rows = dense.reshape(len(dense), -1, width)
    is_kept = rows.any(2)
    kind = schema.SparseIndexVector
    segments = made(schema.Int32VectorT, values=ints(0, *is_kept.sum(1).cumsum()))
    indices = made(schema.Uint8VectorT, values=is_kept.nonzero()[1].astype(np.uint8))
    fields = {"arraySegmentsType": kind.Int32Vector, "arraySegments": segments}
    fields |= {"arrayIndicesType": kind.Uint8Vector, "arrayIndices": indices}
    levels = [made(schema.DimensionMetadataT, denseSize=len(dense))]
    levels += [made(schema.DimensionMetadataT, format=schema.DimensionType.SPARSE_CSR, **fields)]
    levels += [made(schema.DimensionMetadataT, denseSize=width)] * (width > 1)
    order = {"traversalOrder": list(range(len(levels))), "blockMap": [1] if width > 1 else None}
    sparsity = made(schema.SparsityParametersT, dimMetadata=levels, **order)
    data = graph.buffer(rows[is_kept])
    return graph.tensor(dense.dtype, shape=dense.shape, buffer=data, sparsity=sparsity)


def sparse_weights():
    for width in (1, 4):
        dense = weights(6, 16) * np.repeat(RANDOM.random((6, 16 // width)) < 0.4, width, 1)
        graph = Graph()
        operands = [(2, 16), sparse_constant(graph, dense, width), weights(6)]
        graph.add("FULLY_CONNECTED", operands, "FullyConnected")
        yield "FULLY_CONNECTED", graph
        for dtype in ("float32", "float16", "int8"):
            graph = Graph(dtype)
            graph.add("DENSIFY", [sparse_constant(graph, (9 * dense).astype(dtype), width)])
            yield "DENSIFY", graph


FAMILIES = (rescalings, blocks, sparse_weights)
