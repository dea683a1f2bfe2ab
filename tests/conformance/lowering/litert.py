"""A TFLite model in LiteRT's builtin kernels, with every tensor kept."""

import concurrent.futures
import os

import numpy as np
from ai_edge_litert import schema_py_generated as schema
from ai_edge_litert.interpreter import Interpreter, OpResolverType

from .graphs import Input


class LiteRt:
    """`inputs` describes those of a model of our own. Each dynamic size is `free_size`."""

    def __init__(self, data, inputs, free_size, signature=None):
        self.model = schema.ModelT.InitFromPackedBuf(data, 0)
        self.number = signature.subgraphIndex if signature else 0
        self.graph = self.model.subgraphs[self.number]
        self.interpreter = Interpreter(
            model_content=data,
            experimental_preserve_all_tensors=True,
            experimental_op_resolver_type=OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES,
        )
        self.native = self.interpreter._interpreter
        self.random, self.spread = np.random.default_rng(free_size), 4 if inputs else 1
        self.inputs, self.shapes = inputs or [Input(())] * len(self.graph.inputs), []
        for index in map(int, self.graph.inputs):
            signature_shape = self.native.TensorSizeSignature(index, self.number)
            self.shapes.append([free_size if size < 0 else size for size in signature_shape])
            self.native.ResizeInputTensor(index, np.array(self.shapes[-1], "i"), False, self.number)
        self.native.AllocateTensors(self.number)
        self.interpreter.reset_all_variables()

    def name(self, index):
        return self.graph.tensors[index].name.decode()

    def is_scaled(self, index):
        given = self.graph.tensors[index].quantization
        return given is not None and (given.details is not None or np.any(given.scale))

    def values_for(self, index, given, shape):
        dtype = np.dtype(self.native.TensorType(index, self.number))
        if dtype.kind in "iu" and self.is_scaled(index):
            least, most = np.iinfo(dtype).min, np.iinfo(dtype).max
            if given.between:
                grid = self.graph.tensors[index].quantization
                ends = np.array(given.between) / grid.scale[0] + grid.zeroPoint[0]
                least, most = np.clip(ends.astype(int), least, most)
            return np.asarray(self.random.integers(least, most, shape, endpoint=True), dtype)
        if given.given is not None:
            return given.given.astype(dtype)
        if dtype.kind == "b":
            return np.asarray(self.random.random(shape) < 0.5)
        if given.between:
            draw = self.random.uniform if dtype.kind == "f" else self.random.integers
            return np.asarray(draw(*given.between, shape)).astype(dtype)
        values = self.spread * self.random.standard_normal(shape)  # Wide, to reach each clamp.
        # In a model that is not ours, these may be indices or counts.
        if dtype.kind == "u" or (self.spread == 1 and (dtype.kind == "i" or np.size(values) == 1)):
            values = 1 + abs(values)
        return np.asarray(values).astype(dtype)

    def step(self):
        """Returns the inputs by name."""
        feeds = {}
        for index, given, shape in zip(
            map(int, self.graph.inputs), self.inputs, self.shapes, strict=True
        ):
            feeds[self.name(index)] = self.values_for(index, given, shape)
            self.native.SetTensor(index, feeds[self.name(index)], self.number)
        self.native.Invoke(self.number)
        return feeds

    def tensor(self, index):
        """None for what LiteRT cannot show as an array."""
        tensor = self.graph.tensors[index]
        if tensor.sparsity or tensor.type in (schema.TensorType.RESOURCE, schema.TensorType.INT4):
            return None
        shape = self.native.TensorSize(int(index), self.number)
        if 0 in shape:
            return np.zeros(shape, self.native.TensorType(int(index), self.number))
        value = np.asarray(self.native.GetTensor(int(index), self.number))
        return np.stack([value.real, value.imag], -1) if value.dtype.kind == "c" else value


def runs(data, inputs):
    try:
        LiteRt(data, inputs, 1).step()
    except (ValueError, RuntimeError):
        return False
    return True


class Probe:
    """Tries models in another process, since some kernels abort on a type that they lack."""

    def __init__(self):
        self.pool = None

    def can_run(self, graph):
        self.pool = self.pool or concurrent.futures.ProcessPoolExecutor(1, None, os.close, (2,))
        try:
            return self.pool.submit(runs, graph.packed(), graph.inputs).result()
        except concurrent.futures.BrokenExecutor:
            self.pool = None
            return False
