"""Operators that move elements, with constant operands and with those of run time."""

import itertools

import numpy as np

from .graphs import IMAGE, RANDOM, TYPES, Graph, Input, fed, ints, scalar, single, weights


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
        ends = [RANDOM.choice([np.asarray, np.asarray, fed])(ints(*each)) for each in (begin, end)]
        operands = [(3, 9, 8, 4), *ends, ints(*steps)]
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


def rearrangements():
    for axis, count in itertools.product([0, 2, -1], (1, 3)):
        yield single("EXPAND_DIMS", [(-1, -1, 4), ints(axis)])
        yield single("PACK", [IMAGE] * count, "Pack", axis=axis, valuesCount=count)
    for axis in (2, -1):
        count = IMAGE[axis]
        yield single("UNPACK", [IMAGE], "Unpack", dtype=[None] * count, axis=axis, num=count)
        yield single("SPLIT", [scalar(axis), IMAGE], "Split", dtype=[None] * 2, numSplits=2)
        for lengths in [ints(1, -1, 2), fed(ints(1, -1, 2)), ints(0, 1, count - 1)]:
            operands = [IMAGE, lengths, scalar(axis)]
            yield single("SPLIT_V", operands, "SplitV", dtype=[None] * 3, numSplits=3)
    for axes in [(0,), (1, 2), (-1,)]:
        yield single("REVERSE_V2", [IMAGE, ints(*axes)])
    for time, batch in [(1, 0), (0, 2), (2, 1)]:
        operands = [(3, 3, 3, 2), Input((3,), "int32", (0, 4))]
        yield single("REVERSE_SEQUENCE", operands, "ReverseSequence", seqDim=time, batchDim=batch)
    yield single("SPACE_TO_DEPTH", [(-1, 4, 6, 3)], "SpaceToDepth", blockSize=2)
    yield single("DEPTH_TO_SPACE", [(-1, 2, 3, 8)], "DepthToSpace", blockSize=2)
    yield single("RANK", [IMAGE], dtype="int32")
    yield single("ZEROS_LIKE", [IMAGE])
    yield single("MATRIX_DIAG", [(-1, 3)])
    for shape in [(2, 3, 4), (2, 4, 3)]:
        yield single("MATRIX_SET_DIAG", [shape, (2, 3)])


def sized_by_operands():
    for give in (np.asarray, fed):
        pads = give(ints([0, 0], [1, 2], [0, 3], [3, 0]))
        yield single("PAD", [IMAGE, pads])
        yield single("PADV2", [IMAGE, pads, ()])
        for mode in (0, 1):
            yield single("MIRROR_PAD", [IMAGE, pads], "MirrorPad", mode=mode)
        yield single("SLICE", [IMAGE, give(ints(0, 1, 2, 0)), give(ints(-1, 3, -1, 4))])
        yield single("RESHAPE", [IMAGE, give(ints(-1, 2, 4))])
        yield single("TILE", [IMAGE, give(ints(2, 1, 3, 1))])
        yield single("BROADCAST_TO", [(3, 1), give(ints(2, 3, 4))])
        yield single("BROADCAST_ARGS", [give(ints(3, 1, 1)), ints(1, 4)], elements="int32")
        yield single("FILL", [give(ints(2, 3)), ()])
        for ends, dtype in itertools.product([(0, 5, 1), (7, -2, -3)], ["int32", "float32"]):
            yield single("RANGE", [give(scalar(each, dtype)) for each in ends], elements=dtype)
        yield single("SPACE_TO_BATCH_ND", [IMAGE, ints(2, 3), give(ints([1, 0], [1, 3]))])
        yield single("SPACE_TO_BATCH_ND", [(2, 5, 3), ints(3), give(ints([0, 1]))])
        yield single("BATCH_TO_SPACE_ND", [(12, 3, 2, 4), ints(2, 3), give(ints([1, 0], [1, 2]))])
        for start in [(0, 2, 0), (1, 9, -1)]:
            yield single("DYNAMIC_UPDATE_SLICE", [(2, 6, 3), (1, 2, 3), give(ints(*start))])
        for axis in (0, -1):
            operands = [Input((-1, 3), "int32", (-1, 6)), give(scalar(5)), (), ()]
            yield single("ONE_HOT", operands, "OneHot", axis=axis)


def indexing():
    for (axis, batch, shape), dtype in itertools.product(
        [
            (0, 0, ()),
            (2, 0, (2, 5)),
            (-1, 0, (2,)),
            (1, 1, (3, 2)),
            (3, 1, (3, 2, 5)),
            (2, -1, (3, 2)),
        ],
        ["int32", "int64"],
    ):
        operands = [(3, 4, 5, 3), Input(shape, dtype, (0, 3))]
        yield single("GATHER", operands, "Gather", axis=axis, batchDims=batch)
    for shape in [(5, 1), (2, 2, 3), (2,)]:
        yield single("GATHER_ND", [(3, 4, 5), Input(shape, "int32", (0, 3))])
    yield single("SCATTER_ND", [Input((6, 2), "int32", (0, 2)), (6, 3), ints(2, 4, 3)])
    yield single("SPARSE_TO_DENSE", [ints([0, 1], [2, 3]), ints(3, 4), (2,), ()], "SparseToDense")
    yield single("SPARSE_TO_DENSE", [fed(ints(1, 4)), ints(6), (), ()], "SparseToDense")
    for ids in [ints(0, 0, 1, 2), fed(ints(0, 1, 1, 2))]:
        yield single("SEGMENT_SUM", [(4, 3), ids])
    for how in ["SUM", "PROD", "MAX", "MIN"]:
        operands = [(5, 3), fed(ints(2, -1, 0, 2, 0)), scalar(4)]
        yield single(f"UNSORTED_SEGMENT_{how}", operands)


def flattening():
    """As Keras's Flatten, and a reshape with two dynamic sizes."""
    for shape, kept in [(IMAGE, 1), ((-1, -1, 2, 4), 2)]:
        graph = Graph()
        x = graph.operand(shape)
        sizes = graph.add("SHAPE", [x], "Shape", "int32", outType=TYPES["int32"])
        parts = [
            graph.add(
                "STRIDED_SLICE",
                [sizes, ints(i), ints(i + 1), ints(1)],
                "StridedSlice",
                "int32",
                shrinkAxisMask=1,
            )
            for i in range(kept)
        ]
        wanted = graph.add("PACK", [*parts, scalar(-1)], "Pack", "int32", valuesCount=kept + 1)
        flat = graph.add("RESHAPE", [x, wanted])
        matrix = weights(3, np.prod(shape[kept:]))
        graph.add("FULLY_CONNECTED", [flat, matrix, None], "FullyConnected", keepNumDims=True)
        yield "RESHAPE", graph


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


FAMILIES = (
    strided_slices,
    movements,
    rearrangements,
    sized_by_operands,
    indexing,
    flattening,
    shape_arithmetic,
)
