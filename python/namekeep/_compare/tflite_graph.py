"""A TFLite model's first subgraph, in LiteRT's builtin kernels."""

from __future__ import annotations

import copy
from typing import Any

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema
from ai_edge_litert.interpreter import Interpreter, OpResolverType

from .graph import Array, Graph, Input, Node, RunError, Values

_OPERATORS = {code: name for name, code in vars(schema.BuiltinOperator).items() if name.isupper()}
_DTYPES = {
    code: np.dtype(name.lower())
    for name, code in vars(schema.TensorType).items()
    if name == "BOOL" or name.rstrip("0123456789") in ("FLOAT", "INT", "UINT", "COMPLEX")
    if not name.endswith(("T2", "T4"))
}


def _listed(items: Any) -> list[int]:  # noqa: ANN401  # The schema's classes have no types.
    return [] if items is None else [int(each) for each in items]


class TfliteGraph(Graph):
    runtime = "LiteRT"

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._model = schema.ModelT.InitFromPackedBuf(data, 0)
        graph = self._model.subgraphs[0]
        self._tensors = graph.tensors or []
        names = [each.name.decode(errors="surrogateescape") for each in self._tensors]
        self._numbers = {name: number for number, name in enumerate(names)}
        names.append("")  # For the index -1.
        codes = [
            _OPERATORS.get(max(each.builtinCode, each.deprecatedBuiltinCode), "?")
            for each in self._model.operatorCodes or []
        ]
        self.nodes = [
            Node(
                codes[each.opcodeIndex],
                [names[number] for number in _listed(each.inputs)],
                [names[number] for number in _listed(each.outputs)],
            )
            for each in graph.operators or []
        ]
        self.inputs = [self._input(names[number]) for number in _listed(graph.inputs)]
        self.outputs = [names[number] for number in _listed(graph.outputs)]
        self.has_variables = "VAR_HANDLE" in codes or any(each.isVariable for each in self._tensors)

    def _input(self, name: str) -> Input:
        tensor = self._tensors[self._numbers[name]]
        if tensor.type not in _DTYPES:
            raise RunError(f'the input "{name}" is no array of numbers')
        sizes = _listed(tensor.shapeSignature) or _listed(tensor.shape)
        return Input(name, _DTYPES[tensor.type], [size if size >= 0 else None for size in sizes])

    def _stored(self, number: int) -> Array:
        buffer = self._model.buffers[number]
        if buffer.offset > 1:
            return np.frombuffer(self._data, np.uint8, buffer.size, buffer.offset)
        return np.zeros(0, np.uint8) if buffer.data is None else np.asarray(buffer.data)

    def constant(self, name: str) -> Array | None:
        tensor = self._tensors[self._numbers[name]] if name else None
        if not tensor or not tensor.buffer or not (stored := self._stored(tensor.buffer)).size:
            return None
        if tensor.type == schema.TensorType.INT4:
            return np.asarray(np.stack([stored << 4, stored], -1).view(np.int8).ravel() >> 4)
        if tensor.type not in _DTYPES:
            return None
        data, shape = stored.view(_DTYPES[tensor.type]), _listed(tensor.shape)
        return np.asarray(data.reshape(shape) if data.size == np.prod(shape) else data)

    def _with_fed_copies(self, names: list[str]) -> tuple[bytes, dict[str, int]]:
        """The model in which a new input stands in for each of those results, and their numbers."""
        model = copy.copy(self._model)
        graph = copy.copy(model.subgraphs[0])
        model.subgraphs, model.signatureDefs = [graph, *model.subgraphs[1:]], None
        model.buffers = [schema.BufferT() for _ in model.buffers or []]
        for number, buffer in enumerate(model.buffers):
            buffer.data = stored if (stored := self._stored(number)).size else None
        copies = {self._numbers[name]: len(self._tensors) + i for i, name in enumerate(names)}
        graph.tensors = self._tensors + [self._tensors[number] for number in copies]
        graph.inputs = _listed(graph.inputs) + list(copies.values())
        graph.operators = [copy.copy(each) for each in graph.operators]
        for each in graph.operators:
            each.inputs = [copies.get(number, number) for number in _listed(each.inputs)]
        builder = flatbuffers.Builder(len(self._data))
        builder.Finish(model.Pack(builder), b"TFL3")
        return bytes(builder.Output()), dict(zip(names, copies.values(), strict=True))

    def run(self, feeds: Values) -> Values:
        fed_results = [name for name in feeds if name in self.producers]
        data, copies = self._with_fed_copies(fed_results) if fed_results else (self._data, {})
        numbers = {name: copies.get(name, self._numbers[name]) for name in feeds}
        try:
            interpreter = Interpreter(
                model_content=data,
                experimental_preserve_all_tensors=True,
                experimental_op_resolver_type=OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES,
            )
            for name, number in numbers.items():
                interpreter.resize_tensor_input(number, feeds[name].shape)
            interpreter.allocate_tensors()
            interpreter.reset_all_variables()
            for name, number in numbers.items():
                interpreter.set_tensor(number, feeds[name])
            interpreter.invoke()
        except (ValueError, RuntimeError) as error:
            raise RunError(error) from error
        values = {each.name: feeds[each.name] for each in self.inputs}
        for name in self.producers:
            if self._tensors[number := self._numbers[name]].type in _DTYPES:
                try:
                    values[name] = np.asarray(interpreter.get_tensor(number))
                except ValueError:
                    continue  # It has no elements.
        return values
