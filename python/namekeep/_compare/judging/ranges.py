"""Finds the scales and zero points that are at fault.

One is, if it does not fit its values, and the outputs gain much when it alone is taken away.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from ..graph import Data, Graph, Node, RunError
from ..storage import Array, Storage, is_integer, limits_of, rounded
from ..whole_runs import Compute
from .plan import Layer

_GAIN_DB = 2
_ROUNDING_POWER = 1 / 12
# Shares of the signal. Random inputs need not fit a calibration, so more may be lost of those.
_CLIPPED, _RUINED = 0.01, 0.7
_SLIGHTLY_CLIPPED = 0.1
_USED, _SLIGHTLY_BEYOND = 0.3, 0.25  # Shares of the range.
# The results of a softmax, a sigmoid and a tanh have these whatever the data.
_FIXED_RANGES = (0, 1), (-1, 1)


@dataclass(eq=False)
class Span:
    """What the tensors of one scale and zero point had to hold, in codes."""

    storage: Storage
    layer: Layer  # The first, or the first that clips.
    name: str
    least: float = math.inf
    most: float = -math.inf
    clipped: float = 0  # The largest share of its signal that one tensor has lost.
    names: set[str] = field(default_factory=set)

    @property
    def _zero(self) -> float:
        return float(self.storage.grid.zero.mean()) if self.storage.grid else 0

    def add(self, layer: Layer, name: str, codes: Array) -> None:
        low, high = limits_of(self.storage.dtype)
        least, most = float(codes.min(initial=math.inf)), float(codes.max(initial=-math.inf))
        self.least, self.most = min(self.least, least), max(self.most, most)
        if least < low - 1 or most > high + 1:
            finite = codes[np.isfinite(codes)].astype(float)
            lost = float(np.square(finite - finite.clip(low, high)).sum())
            if lost > _ROUNDING_POWER * finite.size:
                share = math.sqrt(lost / np.square(finite - self._zero).sum())
                if share >= _CLIPPED > self.clipped:
                    self.layer, self.name = layer, name
                self.clipped = max(self.clipped, share)

    @property
    def is_too_wide(self) -> bool:
        if not is_integer(self.storage.dtype):
            return False
        if any(np.allclose(self.storage.range, each, atol=0.02) for each in _FIXED_RANGES):
            return False
        ends = zip(limits_of(self.storage.dtype), (self.least, self.most), strict=True)
        used = [(seen - self._zero) / (end - self._zero) for end, seen in ends if end != self._zero]
        return max(used) <= _USED

    @property
    def is_slight(self) -> bool:
        """Whether it clips no more than a sound range may, on samples that it has not seen."""
        low, high = limits_of(self.storage.dtype)
        beyond = max(low - self.least, self.most - high) / (high - low)
        return 0 < self.clipped < _SLIGHTLY_CLIPPED and beyond < _SLIGHTLY_BEYOND

    def __str__(self) -> str:
        (low, high), (first, last) = self.storage.range, limits_of(self.storage.dtype)
        least, most = (
            low + (high - low) * (n - first) / (last - first) for n in (self.least, self.most)
        )
        return (
            f'the scale and zero point of "{self.name}" are for {low:.3g} to {high:.3g}, '
            f"but its values go from {least:.3g} to {most:.3g}"
        )


class Ranges:
    """Of the second model's activations."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._storages = {
            name: storage
            for name in graph.grids.keys() - graph.weights
            if (storage := graph.storage(name)) and storage.dtype.itemsize <= 2
        }
        self._spans: dict[object, Span] = {}

    def observe(self, layer: Layer, name: str, storage: Storage, codes: Array) -> None:
        if storage.dtype.itemsize <= 2:
            self._spans.setdefault(storage.key, Span(storage, layer, name)).add(layer, name, codes)

    def storage(self, name: str) -> Storage | None:
        return self._storages.get(name)

    def faults(
        self, gain_of: Callable[[Compute, set[str]], float], *, should_fit: bool
    ) -> list[list[Span]]:
        """Each group costs the outputs much, and neither half of it does.

        `gain_of` runs the model with those tensors unrounded, and gives decibels.
        """
        for name, storage in self._storages.items():
            if storage.key in self._spans:
                self._spans[storage.key].names.add(name)

        def guilty(spans: list[Span]) -> list[list[Span]]:
            by_name = {name: span for span in spans for name in span.names}
            try:
                if not spans or gain_of(self._without(by_name), set(by_name)) < _GAIN_DB:
                    return []
            except RunError:  # Nothing shows that they are at fault.
                return []
            half = len(spans) // 2
            return (guilty(spans[:half]) + guilty(spans[half:]) if half else []) or [spans]

        spans = self._spans.values()
        clipping = [each for each in spans if each.clipped >= (_CLIPPED if should_fit else _RUINED)]
        # Any calibration on many samples leaves some ranges wide, and together those may cost much.
        wide = guilty([each for each in spans if should_fit and each.is_too_wide])
        return guilty(clipping) + [group for group in wide if len(group) == 1]

    def _without(self, spans: dict[str, Span]) -> Compute:
        graph = self._graph

        def stored(name: str, data: Data) -> Data:
            if span := spans.get(name):
                low, high = limits_of(span.storage.dtype)
                return data.clip(min(low, span.least), max(high, span.most))
            return rounded(data, graph.dtypes[name]) if name in graph.dtypes else data

        def compute(node: Node, operands: Sequence[Data]) -> list[Data]:
            if spans.keys().isdisjoint(node.inputs + node.outputs):
                return graph.compute(node, operands, "whole")
            return [*map(stored, node.outputs, graph.compute_unrounded(node, operands, "whole"))]

        return compute
