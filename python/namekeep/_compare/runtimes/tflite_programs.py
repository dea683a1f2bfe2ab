"""Makes small TFLite models of some operators of a large one, and runs them in LiteRT."""

from __future__ import annotations

import copy
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema
from ai_edge_litert.interpreter import Interpreter, OpResolverType

from ..graph import Data, RunError
from ..storage import Array

Table = Any  # The schema's classes have no types.


def listed(items: Table) -> list[int]:
    return [] if items is None else [int(each) for each in np.atleast_1d(items)]


def _callee_fields(operator: Table) -> Iterator[tuple[str, str]]:
    for options in "builtinOptions", "builtinOptions2":
        fields = vars(getattr(operator, options) or operator.__class__())
        yield from ((options, key) for key in fields if "subgraph" in key.lower())


def blocks_of(tensor: Table) -> Table:
    details = tensor.quantization and tensor.quantization.details
    return details if isinstance(details, schema.BlockwiseQuantizationT) else None


class File:
    def __init__(self, data: Array) -> None:
        self._data = data
        self.model = schema.ModelT.InitFromPackedBuf(data.data, 0)

    def bytes_of(self, tensor: Table) -> Array:
        buffer = self.model.buffers[tensor.buffer] if tensor.buffer else schema.BufferT()
        if buffer.offset > 1:
            return self._data[buffer.offset : buffer.offset + buffer.size]
        return np.zeros(0, np.uint8) if buffer.data is None else np.asarray(buffer.data)

    def callees(self, operator: Table) -> list[Table]:
        """The subgraphs that it runs, directly or not."""
        numbers: dict[int, None] = {}
        operators = [operator]
        for each in operators:
            for options, key in _callee_fields(each):
                for number in listed(getattr(getattr(each, options), key)):
                    if number not in numbers:
                        numbers[number] = None
                        operators += self.model.subgraphs[number].operators or []
        return [self.model.subgraphs[number] for number in numbers]


@dataclass(frozen=True)
class Part:
    """Operators that become a subgraph. Tensors go by their numbers in `graph`."""

    graph: Table
    operators: list[Table]
    inputs: Mapping[int, tuple[int, ...] | None]  # With their shapes.
    outputs: list[int]
    floats: frozenset[int] = frozenset()  # These become float32.
    constants: Mapping[int, Array] = field(default_factory=dict)  # Results that become stored.


class _Packer:
    def __init__(self, file: File, parts: Sequence[Part]) -> None:
        self._file = file
        self.model = schema.ModelT()
        self.model.version, self.model.buffers = 3, [schema.BufferT()]
        self.model.operatorCodes, self.model.signatureDefs = [], []
        operators = (each for part in parts for each in part.operators)
        callees = {id(each): each for op in operators for each in file.callees(op)}
        self._places = {key: len(parts) + place for place, key in enumerate(callees)}
        called = [
            Part(g, g.operators or [], dict.fromkeys(listed(g.inputs)), listed(g.outputs))
            for g in callees.values()
        ]
        self.model.subgraphs = [self._subgraph(each) for each in (*parts, *called)]
        for place, graph in enumerate(self.model.subgraphs[: len(parts)]):
            inputs, outputs = (
                [schema.TensorMapT(str(at), each) for at, each in enumerate(ends)]
                for ends in (graph.inputs, graph.outputs)
            )
            self.model.signatureDefs.append(
                schema.SignatureDefT(inputs, outputs, str(place), subgraphIndex=place)
            )

    def _subgraph(self, part: Part) -> Table:
        graph = schema.SubGraphT(tensors=[], operators=[])
        places = {-1: -1}

        def place_of(number: int) -> int:
            if number not in places:
                tensor = self._tensor(part, number)
                if blocks := blocks_of(tensor):
                    tensor.quantization = copy.copy(tensor.quantization)
                    tensor.quantization.details = moved = copy.copy(blocks)
                    moved.scales, moved.zeroPoints = map(
                        place_of, (blocks.scales, blocks.zeroPoints or -1)
                    )
                places[number] = len(graph.tensors)
                graph.tensors.append(tensor)
            return places[number]

        graph.inputs = [*map(place_of, part.inputs)]
        for source in part.operators:
            operator = self._operator(source)
            operator.inputs = [*map(place_of, listed(source.inputs))]
            operator.outputs = [*map(place_of, listed(source.outputs))]
            operator.intermediates = [*map(place_of, listed(source.intermediates))]
            graph.operators.append(operator)
        graph.outputs = [*map(place_of, part.outputs)]
        return graph

    def _tensor(self, part: Part, number: int) -> Table:
        tensor = copy.copy(part.graph.tensors[number])
        data, tensor.buffer, tensor.name = self._file.bytes_of(tensor), 0, None
        if number in part.constants:
            data = np.frombuffer(part.constants[number].tobytes(), np.uint8)
        if number in part.floats:
            tensor.type, tensor.quantization = schema.TensorType.FLOAT32, None
        if (shape := part.inputs.get(number)) is not None:
            tensor.shape, tensor.shapeSignature = list(shape), None
        elif data.size and number not in part.inputs:
            tensor.buffer = len(self.model.buffers)
            self.model.buffers.append(schema.BufferT(data))
        return tensor

    def _operator(self, source: Table) -> Table:
        operator = copy.copy(source)
        operator.opcodeIndex, operator.debugMetadataIndex = len(self.model.operatorCodes), -1
        self.model.operatorCodes.append(self._file.model.operatorCodes[source.opcodeIndex])
        for options, key in _callee_fields(source):
            setattr(operator, options, copied := copy.copy(getattr(operator, options)))
            old, subgraphs = getattr(copied, key), self._file.model.subgraphs
            new = [self._places[id(subgraphs[number])] for number in listed(old)]
            setattr(copied, key, new if np.ndim(old) else new[0])
        return operator


def packed(file: File, parts: Sequence[Part]) -> bytes:
    builder = flatbuffers.Builder(0)
    builder.Finish(_Packer(file, parts).model.Pack(builder), b"TFL3")
    return bytes(builder.Output())


class Program:
    """Its state lasts from one run to the next."""

    def __init__(
        self, model: bytes, *, with_delegate: bool = False, is_large: bool = False
    ) -> None:
        kernels = OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES
        try:
            self._interpreter = Interpreter(
                model_content=model,
                num_threads=os.cpu_count() if is_large else 1,
                experimental_op_resolver_type=OpResolverType.AUTO if with_delegate else kernels,
            )
        except (ValueError, RuntimeError) as error:
            raise RunError(error) from error

    def run(self, operands: Sequence[Array], part: int = 0) -> list[Data]:
        try:
            runner = self._interpreter.get_signature_runner(str(part))
            results = runner(**{str(place): each for place, each in enumerate(operands)})
        except ValueError as error:
            return self._with_empty_results(part, error)
        except RuntimeError as error:
            raise RunError(error) from error
        return [results[str(place)] for place in range(len(results))]

    def _with_empty_results(self, part: int, error: ValueError) -> list[Data]:
        """LiteRT hands out no tensor that has no elements."""
        details = self._interpreter.get_signature_runner(str(part)).get_output_details()
        outputs = [details[str(place)] for place in range(len(details))]
        if "Invalid tensor size" not in str(error) or all(each["shape"].all() for each in outputs):
            raise RunError(error) from error
        return [
            self._interpreter.get_tensor(each["index"], part)
            if each["shape"].all()
            else np.zeros(each["shape"], each["dtype"])
            for each in outputs
        ]
