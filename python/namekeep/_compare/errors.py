"""How far two tensors are apart, and how far they may be."""

from __future__ import annotations

import math
from collections import ChainMap
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from .graph import QUANTIZERS, Array, Graph, Node, Values

# Rounding to a grid adds noise of this many steps.
_STEP_NOISE = 1 / math.sqrt(12)
_HALF_NOISE = 1e-3
# A layer's error may be this many times the noise that its roundings lead one to expect.
_NOISE_MARGIN = 4
# Of kernels that work from tables, in steps of 16 bits.
_WIDE_STEPS = 512
# Below these a score is masked out: beyond doubt, or if both have much the same. Tools for half
# precision put -10,000 for minus infinity.
_MASKED, _MAYBE_MASKED = -1e30, -9000
# These round their float inputs to 8 bits as they go, if their weights are integers.
_HYBRID = {
    "CONV_2D",
    "DEPTHWISE_CONV_2D",
    "FULLY_CONNECTED",
    "BATCH_MATMUL",
    "SVDF",
    "RNN",
    "TRANSPOSE_CONV",
}


def rms(data: Array) -> float:
    return float(np.sqrt(np.mean(np.square(data, dtype=np.float64)))) if data.size else 0.0


@dataclass(frozen=True)
class Distance:
    """Of the elements that count: not those that are masked out, or not finite alike, in both."""

    reference: Array
    other: Array
    is_finite: bool

    @staticmethod
    def between(reference: Array, other: Array, *, is_rounded: bool = False) -> Distance:
        larger = np.maximum(reference, other)
        skipped = (np.isnan(reference) & np.isnan(other)) | (larger < _MASKED)
        skipped |= (larger < _MAYBE_MASKED) & (is_rounded | np.isclose(reference, other))
        skipped |= np.isinf(reference) & (reference == other)
        reference, other = reference[~skipped], other[~skipped]
        return Distance(reference, other, bool(np.isfinite(reference - other).all()))

    @property
    def largest(self) -> float:
        return (
            float(np.abs(self.reference - self.other).max(initial=0))
            if self.is_finite
            else math.inf
        )

    @property
    def peak(self) -> float:
        return float(np.abs(self.reference).max(initial=0))

    def relative(self, slack: float = 0) -> float:
        """The noise over the signal, where each element may be off by `slack`."""
        noise = rms(np.maximum(np.abs(self.reference - self.other) - slack, 0))
        return (
            math.inf if not self.is_finite else noise and noise / max(rms(self.reference), 1e-300)
        )

    @property
    def snr_db(self) -> float:
        return -20 * math.log10(relative) if (relative := self.relative()) else math.inf

    @property
    def cosine(self) -> float:
        lengths = rms(self.reference) * rms(self.other)
        if not lengths:
            return float(not self.largest)
        return min(float(np.mean(self.reference * self.other)) / lengths, 1.0)


class Layer:
    """The nodes that compute `name` from tensors that are `fed`, and what they round."""

    def __init__(self, graph: Graph, values: Values, name: str, fed: Values) -> None:
        self._graph, self._values = graph, ChainMap(fed, values)
        self.names = [name]
        self.sources: list[str] = []
        self._nodes: dict[Node, None] = {}
        seen = {name, ""}
        for each in self.names:
            node = graph.producers.get(each)
            if node is None or node in self._nodes:
                continue
            self._nodes[node] = None
            for operand in node.inputs:
                if operand not in seen:
                    seen.add(operand)
                    (self.sources if operand in fed else self.names).append(operand)

    def roundings(self) -> set[tuple[int, float]]:
        """The size of each tensor that is rounded, and its noise as a share of its signal.

        Two layers that round alike give equal entries.
        """
        found = [*self._of_tensors(), *self._of_operators()]
        return {(size, float(f"{noise:.5g}")) for size, noise in found}

    def _of_tensors(self) -> Iterator[tuple[int, float]]:
        for place, name in enumerate(self.names + self.sources):
            is_inner = 0 < place < len(self.names)
            data = self._values[name] if name in self._values else self._graph.constant(name)
            if data is None or not data.size:
                continue
            if data.dtype == np.float16:
                yield data.size, _HALF_NOISE
            if not is_inner or data.dtype.kind not in "iu" or data.dtype.itemsize > 2:
                continue
            node = self._graph.producers.get(name)
            if (
                node
                and node.op in QUANTIZERS
                and name in self._graph.grids
                and node.inputs[0] in self._values
            ):
                before = self._graph.reals(node.inputs[0], self._values[node.inputs[0]])
                yield (
                    data.size,
                    min(Distance.between(before, self._graph.reals(name, data)).relative(), 1),
                )
            elif name in self._graph.scaled and (spread := float(data.std())):
                yield data.size, math.hypot(_STEP_NOISE, self._clipped_steps(name, data)) / spread

    def _clipped_steps(self, name: str, data: Array) -> float:
        """A guess, since a fused operator does not show what it had before it rounded."""
        grid, limits = self._graph.grids.get(name), np.iinfo(data.dtype)
        if grid is None or name not in self._graph.varying:
            return 0
        ends = [end for end in (limits.min, limits.max) if end not in grid.zero]
        return math.sqrt(np.isin(data, ends).mean()) * (limits.max - limits.min) / 8

    def _of_operators(self) -> Iterator[tuple[int, float]]:
        for node in self._nodes:
            data = self._values.get(node.inputs[0]) if node.inputs else None
            if data is None or data.dtype.kind != "f" or not (signal := rms(data)):
                continue
            if node.op == "MatMulNBits":
                yield data.size, _STEP_NOISE / 3  # Four bits have a spread of about three steps.
            if node.op.startswith("DynamicQuantize") or (
                (node.op in _HYBRID or "LSTM" in node.op)
                and any(name in self._graph.grids for name in node.inputs[1:])
            ):
                yield data.size, _STEP_NOISE * float(np.abs(data).max()) / 127 / signal


@dataclass(frozen=True)
class Allowance:
    step: float  # What storing the result may cost each element.
    noise: float  # What other roundings are expected to add, as a share of the signal.
    floor: float  # What is lost where large operands cancel.

    @staticmethod
    def steps_of(graph: Graph, name: str, data: Array) -> float:
        grid = graph.grid(name, data)
        steps = _WIDE_STEPS if data.dtype.itemsize == 2 else 1
        return 1.001 * steps * float(grid.scale.max()) if grid else 0

    def excess(self, distance: Distance, tolerance: float) -> str:
        """Empty if the distance is allowed."""
        if not distance.is_finite:
            return "only one of the two has NaN or an infinity"
        limit = self.step + self.floor + tolerance * distance.peak
        if distance.largest <= limit:
            return ""
        if not self.noise:
            return f"its largest error is {distance.largest:.3g}, and {limit:.3g} is allowed"
        share, allowed = distance.relative(limit), _NOISE_MARGIN * self.noise
        if share <= allowed:
            return ""
        return f"its error is {share:.1%} of the signal, and rounding explains up to {allowed:.1%}"
