"""Judges each pair of tensors by what its own layer adds."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from .._results import ComparedTensor
from .errors import Allowance, Distance, Layer, rms
from .graph import Values
from .pairs import Pair, Run

# Layers that each agree may add up to this many times the tolerance, where nothing is rounded.
_INHERITED_MARGIN = 100
_CANCELLED = 1e-6
# The share of a tensor whose loss to its own range or steps no calibration explains; and
# the same where the reference is quantised too, and so holds these very values.
_RUINED, _RUINED_TWIN = 0.7, 0.3
_COARSER = 8
_CLAMPS = {"Relu", "Clip", "RELU", "RELU6"}


def _finite(number: float) -> float | None:
    return number if math.isfinite(number) else None


class Judge:
    """Runs both models again, with each paired tensor's readers fed the first model's value.

    Where the second cannot hold that exactly, both get what it can hold. So neither the rounding
    of a layer's inputs nor their range counts against it.
    """

    def __init__(self, first: Run, second: Run, pairs: list[Pair], tolerance: float) -> None:
        self._first, self._second, self._tolerance = first, second, tolerance
        order = {name: place for place, name in enumerate(first.graph.producers)}
        self._pairs = sorted(pairs, key=lambda pair: order.get(pair.name, -1))
        self.feeds: tuple[Values, Values] = tuple(  # type: ignore[assignment]
            {each.name: run.values[each.name] for each in run.graph.inputs}
            for run in (first, second)
        )
        self._regridded: dict[str, float] = {}
        for pair in self._pairs:
            # Some operators want their sizes and indices to be constant.
            if (pair.first in first.graph.varying and pair.second in second.graph.varying) or (
                first.values[pair.first].dtype.kind == "f" or pair.first in first.graph.grids
            ):
                self._feed(pair)

    def _feed(self, pair: Pair) -> None:
        a, b = self._first, self._second
        if pair.layout is None:
            return
        ours, theirs = a.values[pair.first], b.values[pair.second]
        if ours.dtype.kind in "iu" and not (
            a.graph.grid(pair.first, ours) or b.graph.grid(pair.second, theirs)
        ):
            # A float cannot hold every integer.
            self.feeds[0][pair.first] = ours
            self.feeds[1][pair.second] = np.asarray(
                pair.layout.to_second(ours), theirs.dtype, order="C"
            )
            return
        stored = b.graph.stored(
            pair.second, pair.layout.to_second(a.reals(pair.first)), theirs.dtype
        )
        held = pair.layout.to_first(b.graph.reals(pair.second, stored))
        self.feeds[1][pair.second] = stored
        self.feeds[0][pair.first] = again = a.graph.stored(pair.first, held, ours.dtype)
        if a.graph.grid(pair.first, ours):
            self._regridded[pair.first] = Distance.between(
                held, a.graph.reals(pair.first, again)
            ).relative()

    def judge(self, own_first: Values, own_second: Values) -> list[ComparedTensor]:
        """Takes what the models computed from `feeds`."""
        own = Run(self._first.graph, own_first), Run(self._second.graph, own_second)
        judged = [
            self._judge(pair, *own)
            for pair in self._pairs
            if pair.name in self._first.graph.producers or self._ruin(pair, *own)
        ]
        rows = [row for row, _, _ in judged]
        if any(is_rounded or not row.agrees for row, _, is_rounded in judged):
            return rows
        inherited = [why for _, why, _ in judged]
        return [
            replace(row, agrees=False, why=f"small errors of earlier layers have added up: {why}")
            if why
            else row
            for row, why in zip(rows, inherited, strict=True)
        ]

    def layer_of(self, name: str) -> Layer:
        return Layer(self._first.graph, self._first.values, name, self.feeds[0])

    def _distance(
        self, pair: Pair, a: Run, b: Run, *, clips: bool, is_rounded: bool
    ) -> Distance | None:
        if pair.layout is None or pair.first not in a.values or pair.second not in b.values:
            return None
        reference, other = a.reals(pair.first), b.reals(pair.second)
        if (reference.shape, other.shape) != (pair.layout.first_shape, pair.layout.shape):
            return None
        other = pair.layout.to_first(other)
        if clips:
            other = other.clip(*self._range_of(a, pair.first))
            reference = reference.clip(*self._range_of(b, pair.second))
        return Distance.between(reference, other, is_rounded=is_rounded)

    @staticmethod
    def _range_of(run: Run, name: str) -> tuple[float, float]:
        data = run.values[name]
        grid = run.graph.grid(name, data)
        return grid.range_in(data.dtype) if grid else (-math.inf, math.inf)

    def _ruin(self, pair: Pair, a: Run, b: Run) -> str:
        """Empty unless the second model's scale or zero point loses most of the tensor."""
        if pair.first not in a.graph.producers:
            a, b = self._first, self._second
        whole = self._distance(pair, a, b, clips=False, is_rounded=True)
        if not whole or not b.graph.grid(pair.second, b.values[pair.second]):
            return ""
        low, high = self._range_of(b, pair.second)
        # A clamp may have been left to the range.
        readers = {node.op for node in a.graph.readers[pair.first]}
        kept = whole.reference.clip(low, high)
        lost = 0 if readers & _CLAMPS else Distance.between(whole.reference, kept).relative()
        steps = [Allowance.steps_of(run.graph, n, run.values[n]) for run, n in self._ends(pair)]
        if 0 < _COARSER * steps[0] < steps[1]:
            lost = max(lost, rms(kept - np.round(kept / steps[1]) * steps[1]) / (rms(kept) or 1))
        if lost < (_RUINED_TWIN if steps[0] else _RUINED):
            return ""
        return (
            f"its scale and zero point, for {low:.3g} to {high:.3g}, lose {lost:.0%} of values "
            f"from {whole.reference.min():.3g} to {whole.reference.max():.3g}"
        )

    def _ends(self, pair: Pair) -> tuple[tuple[Run, str], ...]:
        return (self._first, pair.first), (self._second, pair.second)

    def _allowance(self, pair: Pair, a: Run, b: Run) -> Allowance:
        ours = Layer(a.graph, a.values, pair.first, self.feeds[0])
        theirs = Layer(b.graph, b.values, pair.second, self.feeds[1])
        noises = [noise for _, noise in ours.roundings() ^ theirs.roundings()]
        noises += [self._regridded.get(name, 0) for name in ours.sources]
        peak = 0.0
        for name in ours.sources:
            if (data := self.feeds[0][name]).dtype.kind == "f":
                peak = max(peak, Distance.between(data, data).peak)
        step = max(
            Allowance.steps_of(run.graph, name, run.values[name]) for run, name in self._ends(pair)
        )
        return Allowance(step, math.hypot(*noises), _CANCELLED * peak)

    def _judge(self, pair: Pair, a: Run, b: Run) -> tuple[ComparedTensor, str, bool]:
        """With what is wrong with its inherited error, and whether anything was rounded."""
        allowance = self._allowance(pair, a, b)
        is_rounded = bool(allowance.step or allowance.noise)
        whole = self._distance(pair, self._first, self._second, clips=False, is_rounded=is_rounded)
        own = self._distance(pair, a, b, clips=True, is_rounded=is_rounded)
        data = self._first.values[pair.first]
        is_discrete = data.dtype.kind in "biu" and not allowance.step
        if own:
            why = self._ruin(pair, a, b) or allowance.excess(
                own, 0 if is_discrete else self._tolerance
            )
        else:
            shapes = [
                list(run.values[name].shape) if name in run.values else "empty"
                for run, name in ((a, pair.first), (b, pair.second))
            ]
            why = f"its shape is {shapes[0]} in the first model, and {shapes[1]} in the second"
        inherited = (
            ""
            if is_discrete or not whole
            else allowance.excess(whole, _INHERITED_MARGIN * self._tolerance)
        )
        row = ComparedTensor(
            name=pair.name,
            other=pair.second,
            op=node.op if (node := self._first.graph.producers.get(pair.name)) else "input",
            shape=data.shape,
            quantized=is_rounded,
            agrees=not why,
            why=why,
            max_error=_finite(whole.largest) if whole else None,
            snr_db=_finite(whole.snr_db) if whole else None,
            cosine=_finite(whole.cosine) if whole else None,
            own_max_error=_finite(own.largest) if own else None,
            own_snr_db=_finite(own.snr_db) if own else None,
        )
        return row, inherited, is_rounded
