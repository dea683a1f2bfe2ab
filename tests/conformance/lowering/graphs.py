"""Builds small TFLite models."""

import dataclasses

import numpy as np
from ai_edge_litert import schema_py_generated as schema
from tflite_models import made, packed

TYPES = {name.lower(): code for name, code in vars(schema.TensorType).items() if name.isupper()}
FLAGS = (False, True)
RANDOM = np.random.default_rng(0)
IMAGE = (-1, 9, 8, 4)
# LiteRT picks these kernels' newer behaviour by the version.
VERSIONS = {"TRANSPOSE_CONV": 4, "FULLY_CONNECTED": 12, "BROADCAST_TO": 2}


def weights(*shape, dtype=np.float32):
    return RANDOM.standard_normal(shape).astype(dtype)


def ints(*numbers, dtype=np.int32):
    return np.array(numbers, dtype)


def scalar(number, dtype=np.int32):
    return np.array(number, dtype)


@dataclasses.dataclass
class Input:
    """An input with its own type, whose values lie in `between`, or else are `given`."""

    shape: tuple
    dtype: str | None = None
    between: tuple | None = None
    given: np.ndarray | None = None


def fed(array):
    """What could be a constant, but arrives at run time."""
    return Input(array.shape, array.dtype.name, given=array)


def scaled(scales, zero_points=0, axis=0):
    scales = np.atleast_1d(scales).astype(np.float32)
    zero_points = np.broadcast_to(zero_points, scales.shape).astype(np.int64)
    fields = {"scale": scales, "zeroPoint": zero_points, "quantizedDimension": axis}
    return made(schema.QuantizationParametersT, **fields)


class Graph:
    """An operand is a tensor's index, an array, None, an Input, or the shape of one.

    With a `parent`, it is a further subgraph of that model.
    """

    def __init__(self, dtype="float32", parent=None):
        self.dtype, self.inputs = dtype, []
        empty = {"operatorCodes": [], "subgraphs": [], "buffers": [schema.BufferT()]}
        self.model = parent.model if parent else made(schema.ModelT, version=3, **empty)
        self.number = len(self.model.subgraphs)
        lists = {"tensors": [], "inputs": [], "outputs": [], "operators": []}
        self.graph = made(schema.SubGraphT, name=f"graph{self.number}", **lists)
        self.model.subgraphs.append(self.graph)
        self.runs_whole = False  # Though it is quantised, it is not judged layer by layer.
        self.twin = None  # What LiteRT runs in its place.
        self.is_optional = False  # LiteRT may have no kernel for it.

    def tensor(self, dtype, **fields):
        index = len(self.graph.tensors)
        fields = {"name": f"t{index}", "type": TYPES[str(dtype)], "shape": [], **fields}
        self.graph.tensors.append(made(schema.TensorT, **fields))
        return index

    def buffer(self, array):
        data = np.frombuffer(array.tobytes(), np.uint8)
        self.model.buffers.append(made(schema.BufferT, data=data))
        return len(self.model.buffers) - 1

    def constant(self, array, **fields):
        return self.tensor(array.dtype, shape=array.shape, buffer=self.buffer(array), **fields)

    def variable(self, *shape, dtype="float32", **fields):
        return self.tensor(dtype, shape=shape, isVariable=True, **fields)

    def operand(self, given):
        given = Input(given) if isinstance(given, tuple) else given
        if isinstance(given, Input):
            shape = [1 if size < 0 else size for size in given.shape]
            index = self.tensor(given.dtype or self.dtype, shape=shape, shapeSignature=given.shape)
            self.graph.inputs.append(index)
            self.inputs.append(given)
            return index
        if isinstance(given, np.ndarray):
            return self.constant(given)
        return -1 if given is None else given

    def add(self, op, operands, table=None, dtype=None, **options):
        """`dtype` is that of the output, or a list with one for each."""
        inputs = [self.operand(each) for each in operands]
        is_list = isinstance(dtype, list)
        outputs = [self.tensor(each or self.dtype) for each in (dtype if is_list else [dtype])]
        codes = self.model.operatorCodes
        operator = made(schema.OperatorT, opcodeIndex=len(codes), inputs=inputs, outputs=outputs)
        if table:
            given = made(getattr(schema, f"{table}OptionsT"), **options)
            if hasattr(schema.BuiltinOptions, f"{table}Options"):
                operator.builtinOptionsType = getattr(schema.BuiltinOptions, f"{table}Options")
                operator.builtinOptions = given
            else:
                operator.builtinOptions2Type = getattr(schema.BuiltinOptions2, f"{table}Options")
                operator.builtinOptions2 = given
        code = getattr(schema.BuiltinOperator, op)
        fields = {"builtinCode": code, "deprecatedBuiltinCode": min(code, 127)}
        codes.append(made(schema.OperatorCodeT, version=VERSIONS.get(op, 1), **fields))
        self.graph.operators.append(operator)
        self.graph.outputs = outputs or self.graph.outputs
        return outputs if is_list else outputs[0]

    def packed(self):
        return packed(self.model)


def single(op, operands, table=None, elements="float32", **options):
    graph = Graph(elements)
    graph.add(op, operands, table, **options)
    return op, graph
