"""The recorded call of a PyTorch module, whose operators PyTorch runs again."""

from __future__ import annotations

import functools
import importlib
from collections.abc import Iterator, Sequence
from typing import Any

import ml_dtypes
import numpy as np
import torch
from torch.utils import _pytree as pytree

from ..._results import Error
from ..distance import Distance
from ..graph import Data, Graph, Input, Node, RunError, as_array
from ..storage import Array, is_narrow, widened
from ..whole_runs import WholeRun
from .torch_trace import OVERLAY, Call, Constant, Geometry, Operation, Slot, tensors_in

# Of its largest value: how near the recording must come to what the module returned.
_REPEATED, _REPEATED_IF_NARROW = 1e-4, 2e-2


def _array_of(tensor: torch.Tensor) -> Array:
    tensor = tensor.detach().resolve_conj().contiguous()
    if tensor.dtype == torch.bfloat16:
        return tensor.view(torch.int16).numpy().view(ml_dtypes.bfloat16)
    return tensor.numpy()


def _tensor_of(data: Array) -> torch.Tensor:
    if data.dtype == ml_dtypes.bfloat16:
        return torch.from_numpy(data.view(np.int16)).view(torch.bfloat16)
    return torch.from_numpy(data)


def _overlay(old: Array | None, place: Geometry, written: Array, written_place: Geometry) -> Array:
    def places(sizes: tuple[int, ...], strides: tuple[int, ...], offset: int) -> Array:
        return np.asarray(offset + np.tensordot(strides, np.indices(sizes), 1), int)

    ours, theirs = places(*place), places(*written_place)
    memory = np.zeros(max(ours.max(initial=0), theirs.max(initial=0)) + 1, written.dtype)
    if old is not None:
        memory[ours] = old
    memory[theirs] = written
    return np.asarray(memory[ours])


@functools.cache
def _operator(name: str) -> Any:  # noqa: ANN401
    space, op, overload = name.split(".")
    if not hasattr(getattr(torch.ops, space), op):
        importlib.import_module(space)  # As torchvision, which registers its own.
    return getattr(getattr(getattr(torch.ops, space), op), overload)


def _is_quantized(node: Node) -> bool:
    return bool(node.source.op.startswith("quantized."))


class TorchGraph(Graph):
    runtime = "PyTorch"

    def __init__(self, call: Call) -> None:
        self._names = {number: f"#{number}" for each in call.operations for number in each.results}
        taken = set[str]()
        for number, name in call.names.items():
            self._names[number] = f"{name}#{number}" if name in taken else name
            taken.add(name)
        self.keys = {key: self._names[number] for key, number in call.keys.items()}
        self._kinds = call.kinds
        self._titled = {self._names[number] for number in call.names}
        self._stored = {self._names[number]: each for number, each in call.weights.items()}
        self.feeds = {self._names[n]: _array_of(each) for n, each in call.inputs.items()}
        super().__init__(
            [self._node(each) for each in call.operations],
            [Input(name, data.dtype, list(data.shape)) for name, data in self.feeds.items()],
            [self._names[number] for number in call.outputs],
        )
        self.optional_outputs = {self._names[number] for number in call.state}
        self.paths = {name: node.source.path for name, node in self.producers.items()}

    def _node(self, operation: Operation) -> Node:
        slots = [each for each in pytree.tree_leaves(operation.arguments) if isinstance(each, Slot)]
        return Node(
            operation.op.split(".")[operation.op != OVERLAY],
            "",
            [self._names[each.number] for each in slots],
            [self._names[number] for number in operation.results],
            operation,
        )

    def may_be_row(self, name: str) -> bool:
        return name in self._titled and name not in self.weights

    def op_of(self, name: str) -> str:
        return self._kinds.get(self.paths.get(name, "?")) or super().op_of(name)

    def stored(self, name: str) -> Data:
        return _array_of(self._stored[name])

    def compute(self, node: Node, operands: Sequence[Data], lane: str) -> list[Data]:
        return self._run(node, operands, is_widened=False)

    def rounds(self, node: Node) -> bool:
        narrow = torch.float16, torch.bfloat16
        arguments = pytree.tree_leaves(node.source.arguments)
        return _is_quantized(node) or any(each is t for each in arguments for t in narrow)

    def compute_unrounded(self, node: Node, operands: Sequence[Data], lane: str) -> list[Data]:
        if _is_quantized(node):
            raise RunError("it rounds within itself")
        return self._run(node, [widened(each) for each in operands], is_widened=True)

    def _run(self, node: Node, operands: Sequence[Data], *, is_widened: bool) -> list[Data]:
        if node.source.op == OVERLAY:
            old, place, _, written_place = node.source.arguments[0]
            return [_overlay(old and operands[0], place, operands[-1], written_place)]
        left = iter(operands)

        def argument(given: object) -> object:
            if isinstance(given, Slot):
                data = next(left)
                return _tensor_of(data.copy() if operator._schema.is_mutable else data)
            if isinstance(given, Constant):
                return getattr(torch, given.name)
            if is_widened and (given is torch.float16 or given is torch.bfloat16):
                return torch.float32
            return torch.device("cpu") if isinstance(given, torch.device) else given

        try:
            operator = _operator(node.source.op)
            args, kwargs = pytree.tree_map(argument, node.source.arguments)
            with torch.no_grad():
                return [_array_of(each) for each in tensors_in(operator(*args, **kwargs))]
        except (RuntimeError, IndexError, TypeError, ImportError, AttributeError) as error:
            raise RunError(error) from error


def load_calls(path: str) -> Iterator[TorchGraph]:
    for call in torch.load(path, mmap=True, weights_only=False):
        graph = TorchGraph(call)
        results = WholeRun(graph).step(graph.feeds)
        for name, returned in zip(
            graph.outputs, map(_array_of, call.outputs.values()), strict=True
        ):
            expected, again = as_array(returned), as_array(results[name])
            share = _REPEATED_IF_NARROW if is_narrow(returned.dtype) else _REPEATED
            distance = Distance.between(expected, again) if expected.shape == again.shape else None
            if not distance or distance.largest > share * distance.peak:
                raise Error(
                    f'the module\'s operators give another "{name}" when they are run again; '
                    "it may draw random numbers, change its own state, or read outside a view"
                )
        yield graph
