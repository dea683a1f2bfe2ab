"""Runs each node of a model up to three times, side by side.

- The *whole* lane is the model as it is.
- In the *own* lane, each layer is fed the first model's values, as the second can hold them.
- In the *ideal* lane, nothing is rounded but weights, which are the same in both models.

Lanes with the very same operands share one result.
"""

from __future__ import annotations

import collections
import functools
import operator
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..distance import Distance
from ..graph import Data, Graph, Node, RunError
from ..pairing.pairs import Pair
from ..storage import is_integer, is_narrow, limits_of, rounded
from ..whole_runs import failure_at
from .weights import Doubt

# As shares of the signal, for a node that cannot be run without rounding.
_HIDDEN_NOISE, _HIDDEN_HALF_NOISE = 0.05, 0.004
# What an integer kernel may typically be off, as a share of its range. Some work from tables.
_KERNEL_ERROR = 1 / 128


class History(NamedTuple):
    """What has befallen a tensor since the last pairs, which are its `sources`."""

    sources: frozenset[Pair] = frozenset()
    doubts: frozenset[Doubt] = frozenset()
    is_rounded: bool = False
    fault: str = ""  # Of a kernel.
    overflow: str = ""
    failure: str = ""  # Why a lane could not run.

    def joined(self, other: History) -> History:
        return History(
            self.sources | other.sources,
            self.doubts | other.doubts,
            self.is_rounded or other.is_rounded,
            self.fault or other.fault,
            self.overflow or other.overflow,
            self.failure or other.failure,
        )


class Value(NamedTuple):
    """A tensor in each lane."""

    whole: Data
    own: Data
    ideal: Data
    history: History = History()

    @staticmethod
    def of(data: Data) -> Value:
        return Value(data, data, data)


def _are_same(first: Sequence[Data], second: Sequence[Data]) -> bool:
    return all(map(operator.is_, first, second))


def _overflow(node: Node, results: list[Data], ideal: list[Data]) -> str:
    result = results[0]
    if not (isinstance(result, np.ndarray) and is_narrow(result.dtype)):
        return ""
    overflows = limits_of(result.dtype)[1] < ideal[0].max(initial=0) < np.inf
    return f'the {node.op} "{node.outputs[0]}" overflows {result.dtype}' if overflows else ""


class Lanes:
    """One step of a model. A value is kept until it has been taken as often as `uses` says."""

    def __init__(
        self,
        graph: Graph,
        uses: collections.Counter[str],
        observe: Callable[[str, Data], None] = lambda _name, _codes: None,
    ) -> None:
        """`observe` sees the codes of each quantised result, neither rounded nor clipped."""
        self.graph, self._uses, self._observe = graph, uses.copy(), observe
        self._values: dict[str, Value] = {}

    def put(self, name: str, value: Value) -> None:
        if self._uses[name] > 0:
            self._values[name] = value

    def take(self, name: str) -> Value:
        if name in self.graph.weights:
            return Value.of(self.graph.constant(name))
        self._uses[name] -= 1
        return self._values[name] if self._uses[name] else self._values.pop(name)

    def run(self, node: Node, weights: Mapping[str, Value]) -> list[Value]:
        """`weights` replace the graph's own. Returns the operands."""
        try:
            operands = [weights.get(name) or self.take(name) for name in node.inputs]
            whole = self.graph.compute(node, [each.whole for each in operands], "whole")
        except RunError as error:
            raise failure_at(node, error) from error
        try:
            own, ideal, news = self._run_fed(node, operands, whole)
        except RunError as error:
            own, ideal, news = whole, whole, History(failure=str(failure_at(node, error)))
        history = functools.reduce(History.joined, [*(each.history for each in operands), news])
        for name, result in zip(node.outputs, map(Value, whole, own, ideal), strict=True):
            if name:
                self.put(name, result._replace(history=history))
        return operands

    def _run_fed(
        self, node: Node, operands: list[Value], whole: list[Data]
    ) -> tuple[list[Data], list[Data], History]:
        """The own and the ideal results, and what the node adds to their history."""
        graph, owns, ideals = self.graph, [v.own for v in operands], [v.ideal for v in operands]
        is_shared = not node.has_state and _are_same(owns, [each.whole for each in operands])
        own = whole if is_shared else graph.compute(node, owns, "own")
        has_narrow = any(isinstance(each, np.ndarray) and is_narrow(each.dtype) for each in owns)
        rounds = graph.rounds(node) or has_narrow
        if not (node.has_state or rounds) and _are_same(ideals, owns):
            return own, own, History()
        # Beside a quantised mask, even float32 has no digits left for the other codes.
        masks = graph.quantized_masks
        doubts = frozenset(Doubt(0, np.inf, node.op) for each in node.inputs if each in masks)
        try:
            ideal = graph.compute_unrounded(node, ideals, "ideal")
        except RunError:
            stored = [
                rounded(each, like.dtype) if isinstance(each, np.ndarray) else each
                for each, like in zip(ideals, owns, strict=True)
            ]
            ideal = graph.compute(node, stored, "ideal")
            noise = _HIDDEN_NOISE if graph.rounds(node) else _HIDDEN_HALF_NOISE
            doubts |= {Doubt(np.size(each), noise, node.op) for each in ideal}
            return own, ideal, History(doubts=doubts, is_rounded=rounds)
        news = History(doubts=doubts, is_rounded=rounds)
        if rounds and not node.has_state:
            fault, overflow = self._kernel_fault(node, owns, own), _overflow(node, own, ideal)
            news = news._replace(fault=fault, overflow=overflow)
        return own, [*map(self._clamped, node.outputs, ideal)], news

    def _clamped(self, name: str, codes: Data) -> Data:
        """A quantiser may leave a `Relu` to a range that starts at zero."""
        if (grid := self.graph.grids.get(name)) is None or codes is None:
            return codes
        dtype = self.graph.dtypes.get(name, codes.dtype)
        if is_integer(dtype) and (grid.zero == (least := limits_of(dtype)[0])).all():
            codes = np.asarray(np.maximum(codes, np.float32(least)))
        self._observe(name, codes)
        return codes

    def _kernel_fault(self, node: Node, operands: list[Data], results: list[Data]) -> str:
        """Empty unless the node does more to its first result than round it."""
        name, result = node.outputs[0], results[0]
        grids = self.graph.grids
        if name not in grids or result.itemsize > 2 or grids.keys().isdisjoint(node.inputs):
            return ""
        least, most = limits_of(result.dtype)
        exact = self.graph.compute_unrounded(node, operands, "")[0].clip(least, most)
        steps = Distance.between(exact, result.astype(np.float32)).typical
        if not _KERNEL_ERROR * (most - least) < steps < np.inf:
            return ""
        return f'the {node.op} "{name}" is {steps:.3g} steps from what its scales call for'
