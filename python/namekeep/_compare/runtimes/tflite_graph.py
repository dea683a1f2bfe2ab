"""One subgraph of a TFLite model, in LiteRT's builtin kernels, or else its default delegate."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence

import ml_dtypes
import numpy as np
from ai_edge_litert import schema_py_generated as schema

from ..graph import Data, Graph, Input, Node, RunError
from ..storage import is_narrow, is_real, widened
from .tflite_programs import File, Part, Program, Table, listed, packed

_TYPES = schema.TensorType
_OPERATORS = {code: name for name, code in vars(schema.BuiltinOperator).items() if name.isupper()}
_DTYPES = {
    code: np.dtype(getattr(ml_dtypes, name.lower(), name.lower()))
    for name, code in vars(_TYPES).items()
    if name.isupper() and code not in (_TYPES.STRING, _TYPES.RESOURCE, _TYPES.VARIANT)
} | {_TYPES.STRING: np.dtype(object)}
_BITS = {_TYPES.INT4: 4, _TYPES.INT2: 2}
_RANDOM = {"RANDOM_STANDARD_NORMAL", "RANDOM_UNIFORM", "MULTINOMIAL"}
# A larger weight is fed to its operator, since to pack it would take three copies.
_PACKED_BYTES = 1 << 16


def subgraphs_by_signature(file: File) -> dict[str, int]:
    return {
        (each.signatureKey or b"").decode(errors="surrogateescape"): each.subgraphIndex
        for each in file.model.signatureDefs or []
    }


def _is_rounded(tensor: Table) -> bool:
    if tensor.type in _DTYPES and is_real(dtype := _DTYPES[tensor.type]):
        return is_narrow(dtype)
    scaling = tensor.quantization
    return bool(scaling and (scaling.details or (scaling.scale is not None and any(scaling.scale))))


class TfliteGraph(Graph):
    runtime = "LiteRT"
    has_channels_last = True

    def __init__(self, file: File, subgraph: int) -> None:
        self._file, self._graph = file, file.model.subgraphs[subgraph]
        self._tensors = self._graph.tensors or []
        names = [(each.name or b"").decode(errors="surrogateescape") for each in self._tensors]
        self._numbers = {name: number for number, name in enumerate(names)}
        self._names = [*names, ""]  # For the index -1.
        super().__init__(
            [self._node(each) for each in self._graph.operators or []],
            [self._input(number) for number in listed(self._graph.inputs)],
            [names[number] for number in listed(self._graph.outputs)],
        )
        self._sharing = [node for node in self.nodes if self._uses_resources(node.source)]
        self._programs: dict[tuple[str, Node | None], Program] = {}
        self._delegated: set[Node] = set()
        self._packed = functools.lru_cache(4096)(self._pack)
        self._rounding = {
            node for node in self.nodes if any(map(_is_rounded, self._tensors_of(node.source)))
        }

    def _tensors_of(self, operator: Table) -> list[Table]:
        numbers = listed(operator.inputs) + listed(operator.outputs)
        inner = [each for graph in self._file.callees(operator) for each in graph.tensors or []]
        return [self._tensors[number] for number in numbers if number >= 0] + inner

    def _uses_resources(self, operator: Table) -> bool:
        return any(each.type == _TYPES.RESOURCE for each in self._tensors_of(operator))

    def _node(self, operator: Table) -> Node:
        code = self._file.model.operatorCodes[operator.opcodeIndex]
        op = _OPERATORS.get(max(code.builtinCode, code.deprecatedBuiltinCode), "?")
        has_variables = any(each.isVariable for each in self._tensors_of(operator))
        return Node(
            op,
            "",
            [self._names[number] for number in listed(operator.inputs)],
            [self._names[number] for number in listed(operator.outputs)],
            operator,
            axis=getattr(operator.builtinOptions, "axis", 0),
            has_state=has_variables or self._uses_resources(operator),
            is_random=op in _RANDOM,
        )

    def _input(self, number: int) -> Input:
        tensor, name = self._tensors[number], self._names[number]
        if tensor.type not in _DTYPES:
            raise RunError(f'the input "{name}" is no array')
        sizes = listed(tensor.shapeSignature) or listed(tensor.shape)
        return Input(name, _DTYPES[tensor.type], [size if size >= 0 else None for size in sizes])

    def stored(self, name: str) -> Data:
        tensor = self._tensors[self._numbers[name]]
        data, shape = self._file.bytes_of(tensor), listed(tensor.shape)
        if tensor.isVariable or tensor.sparsity or tensor.type == _TYPES.STRING or not data.size:
            return None
        if bits := _BITS.get(tensor.type):
            parts = [data << (8 - end) for end in range(bits, 9, bits)]
            codes = np.stack(parts, -1).view(np.int8).ravel() >> (8 - bits)
            return codes[: math.prod(shape)].reshape(shape)
        return data.view(_DTYPES[tensor.type]).reshape(shape)

    def restart(self) -> None:
        self._programs.clear()

    def rounds(self, node: Node) -> bool:
        return node in self._rounding

    def compute(self, node: Node, operands: Sequence[Data], lane: str) -> list[Data]:
        given = dict(zip(node.inputs, operands, strict=True))
        if node in self._sharing:
            return self._run_with_resources(node, given, lane)
        if node not in self._delegated:
            try:
                fed = {name: data for name, data in given.items() if self._is_fed(name, data)}
                return self._run(node, fed, lane)
            except RunError:
                self._delegated.add(node)
        # The delegate takes only weights that are stored.
        varying = (name for name in self._computed(node) if name not in self.weights)
        return self._run(node, {name: given[name] for name in varying}, lane)

    def _computed(self, node: Node) -> list[str]:
        """Of its operands, those that are arrays and that the file does not hold."""
        names = dict.fromkeys(filter(None, node.inputs))
        return [
            name
            for name in names
            if name in self.producers or name in self.varying
            if self._tensors[self._numbers[name]].type in _DTYPES
        ]

    def _is_fed(self, name: str, data: Data) -> bool:
        if data is None or name in self.producers or name in self.varying:
            return data is not None
        tensor = self._tensors[self._numbers[name]]
        return data.nbytes > _PACKED_BYTES and tensor.type in (_TYPES.FLOAT32, _TYPES.INT8)

    def compute_unrounded(self, node: Node, operands: Sequence[Data], lane: str) -> list[Data]:
        if node in self._sharing or self._file.callees(node.source):
            if self.rounds(node):
                raise RunError("it rounds within itself")
            return self.compute(node, operands, lane)
        # A cast knows nothing of scales.
        grids = {} if node.op == "CAST" else self.grids
        reals = {
            name: grids[name].reals(data) if name in grids else widened(data)
            for name, data in zip(node.inputs, operands, strict=True)
            if data is not None
        }
        if node.op in ("QUANTIZE", "DEQUANTIZE"):
            results = [*reals.values()]
        else:
            computed = self._computed(node)
            fed = {n: data for n, data in reals.items() if is_real(data.dtype) or n in computed}
            floats = {name for name, data in fed.items() if data.dtype == np.float32}
            for name in filter(None, node.inputs + node.outputs):
                if name not in reals and _is_rounded(self._tensors[self._numbers[name]]):
                    floats.add(name)
            results = self._run(node, fed, lane, frozenset(floats))
        return [
            grids[name].codes(data) if name in grids and data is not None else data
            for name, data in zip(node.outputs, results, strict=True)
        ]

    def _wanted(self, node: Node) -> list[str]:
        return [name for name in node.outputs if self._tensors[self._numbers[name]].type in _DTYPES]

    def _pack(
        self, node: Node, shapes: tuple[tuple[str, tuple[int, ...]], ...], floats: frozenset[str]
    ) -> bytes:
        if node.is_random:
            node.source.builtinOptionsType = schema.BuiltinOptions.RandomOptions
            node.source.builtinOptions = schema.RandomOptionsT(1 + self.seeds[node], 1)
        inputs = {self._numbers[name]: shape for name, shape in shapes}
        outputs = [self._numbers[name] for name in self._wanted(node)]
        numbers = frozenset(self._numbers[name] for name in floats)
        unfed = (name for name in self._computed(node) if self._numbers[name] not in inputs)
        constants = {self._numbers[name]: self.constant(name) for name in unfed}
        part = Part(self._graph, [node.source], inputs, outputs, numbers, constants)
        return packed(self._file, [part])

    def _run(
        self, node: Node, fed: dict[str, Data], lane: str, floats: frozenset[str] = frozenset()
    ) -> list[Data]:
        if not (program := self._programs.get((lane, node))):
            with_delegate = node in self._delegated and not floats
            shapes = tuple((name, data.shape) for name, data in fed.items())
            pack = self._pack if with_delegate or node.is_random else self._packed
            model = pack(node, shapes, floats)
            is_large = sum(data.nbytes for data in fed.values()) > _PACKED_BYTES << 4
            program = Program(model, with_delegate=with_delegate, is_large=is_large)
            if node.has_state:
                self._programs[lane, node] = program
        return self._in_place(node, program.run([*fed.values()]))

    def _in_place(self, node: Node, results: list[Data]) -> list[Data]:
        by_name = dict(zip(self._wanted(node), results, strict=True))
        return [by_name.get(name) for name in node.outputs]

    def _run_with_resources(self, node: Node, given: dict[str, Data], lane: str) -> list[Data]:
        """Variables and tables belong to an interpreter, so one has a part for each such node."""
        if (lane, None) not in self._programs:
            parts = [self._part_with_handles(each) for each in self._sharing]
            self._programs[lane, None] = Program(packed(self._file, parts))
        if not node.inputs and not self._wanted(node) and node.outputs:
            return [None]  # It only makes a handle.
        operands = [given[name] for name in self._computed(node)]
        results = self._programs[lane, None].run(operands, self._sharing.index(node))
        return self._in_place(node, results)

    def _part_with_handles(self, node: Node) -> Part:
        handles = [
            self.producers[name].source
            for name in dict.fromkeys(node.inputs)
            if name in self.producers and name not in self._computed(node)
        ]
        inputs = dict.fromkeys(self._numbers[name] for name in self._computed(node))
        outputs = [self._numbers[name] for name in self._wanted(node)]
        return Part(self._graph, [*handles, node.source], inputs, outputs)
