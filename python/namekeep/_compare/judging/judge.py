"""Judges one layer on one sample."""

from __future__ import annotations

import collections
import itertools
import math
from dataclasses import dataclass, field

import numpy as np

from ..distance import MASKED, Distance
from ..graph import Data, Graph, as_array
from ..layouts import Layout, sketch
from ..pairing.pairs import Pair
from ..storage import Array, Storage, is_real
from .lanes import History, Value
from .losses import Loss
from .plan import Layer
from .weights import Doubt, WeightFindings

# A layer's error may be this many times what its doubts lead one to expect.
_DOUBT_MARGIN = 4
# In steps of the result: what ideal lanes may differ, and the same where there is cause for doubt.
_IDEAL_STEPS, _STRICT_STEPS = 0.5, 0.1
# What layers that round alike may typically differ, as a share of the range.
_ALIKE_ERROR = 1 / 128
# Within this, one has the other's integers, by whatever means.
_REPRODUCED_STEPS = 0.3
# Doubts also excuse this share of the error that rounding is seen to make.
_DROWNED = 0.15
_HARMED = 0.02
_FLOAT_NOISE = 1e-6


@dataclass
class Tally:
    """What the samples have shown of a layer."""

    layer: Layer
    weights: WeightFindings
    is_strict: bool
    whole: Distance = field(default_factory=Distance)
    own: Distance = field(default_factory=Distance)
    ideal: Distance = field(default_factory=Distance)
    losses: dict[str, Loss] = field(default_factory=lambda: collections.defaultdict(Loss))
    sources: set[Pair] = field(default_factory=set)
    layout: int | None = None  # Among the pair's.
    why: str = ""
    failure: str = ""
    other_shape: str = ""  # Of the whole runs.
    is_rounded: bool = False
    has_same_storage: bool = True
    is_alike: bool = True  # Whether the layers agree with their roundings.
    is_excused: bool = False  # Whether only rounding sets an output apart, and both round alike.
    is_moved_unseen: bool = False  # Whether its axes have moved, though its shape is the same.
    is_faint: bool = False  # Whether its error is as small as the last bits of its operands.

    def add(self, more: Tally) -> None:
        self.whole.add(more.whole)
        self.own.add(more.own)
        self.why, self.other_shape = self.why or more.why, self.other_shape or more.other_shape
        self.is_excused &= more.is_excused

    @property
    def is_wrong(self) -> bool:
        return bool(self.why or self.failure)

    @property
    def rounded_away(self) -> str:
        whys = (loss.why(what) for what, loss in self.losses.items())
        return next(filter(None, whys), "")


def _outline(item: Data) -> str:
    """What `as_array` loses of an item of a sequence."""
    return f"a map of {sorted(item)}" if isinstance(item, dict) else f"of shape {[*np.shape(item)]}"


class Judge:
    def __init__(self, graphs: tuple[Graph, Graph], tally: Tally, tolerance: float) -> None:
        assert tally.layer.pair is not None
        self._a, self._b = graphs
        self._pair, self._tally, self._tolerance = tally.layer.pair, tally, tolerance
        self._storages = self._a.storage(self._pair.first), self._b.storage(self._pair.second)
        keys = [each and each.key for each in self._storages]
        tally.has_same_storage = keys[0] == keys[1]
        self._step = max(each.step if each else 0 for each in self._storages)
        ranges = [each.range if each else (-math.inf, math.inf) for each in self._storages]
        self._range = max(low for low, _ in ranges), min(high for _, high in ranges)
        is_quantized = math.isfinite(self._range[0])
        masked = max(MASKED, self._range[0] + self._step) if is_quantized else MASKED
        self._masked = None if self._pair.is_output else masked
        self._is_gridded = bool(self._storages[1] and self._storages[1].grid)
        self._is_passed_on = False  # An overflow does no harm if a tanh follows.
        self._references: dict[object, tuple[Array, Layout] | str] = {}

    @property
    def storage(self) -> Storage | None:
        return self._storages[1]

    def _layout(self, ours: Array, theirs: Data, shape: tuple[int, ...]) -> Layout | None:
        layouts = self._pair.layouts(ours.shape, shape)
        if len(layouts) > 1 and self._tally.layout is None:
            other = sketch(self._b.reals(self._pair.second, theirs))
            errors = [float(np.nansum(np.square(each.sketch(ours) - other))) for each in layouts]
            self._tally.layout = int(np.argmin(errors)) if 4 * min(errors) < errors[0] else 0
        if not layouts:
            return None
        layout = layouts[min(self._tally.layout or 0, len(layouts) - 1)]
        self._tally.is_moved_unseen |= layout.moves_elements and ours.shape == shape
        return layout

    def reference(self, ours: Data, theirs: Data) -> tuple[Array, Layout] | str:
        """The first's reals in the second's layout, or else why they do not fit."""
        if isinstance(ours, list) and isinstance(theirs, list):
            outlines = (map(_outline, each) for each in (ours, theirs))
            for left, right in itertools.zip_longest(*outlines, fillvalue="missing"):
                if left != right:
                    return f"an item is {left} in one model, and {right} in the other"
        is_plain = isinstance(theirs, np.ndarray) and theirs.dtype.kind != "c"
        shape = theirs.shape if is_plain else as_array(theirs).shape
        if (key := (id(ours), shape)) not in self._references:
            reals = self._a.reals(self._pair.first, ours)
            layout = self._layout(reals, theirs, shape)
            self._references[key] = (
                (np.asarray(layout.to_second(reals), order="C"), layout)
                if layout
                else f"its shape is {[*reals.shape]} in one model, and {[*shape]} in the other"
            )
        return self._references[key]

    def _distance(self, ours: Data, theirs: Data, *, clips: bool = False) -> Distance | str:
        if isinstance(found := self.reference(ours, theirs), str):
            return found
        reference, other = found[0], self._b.reals(self._pair.second, theirs)
        if is_real(other.dtype) and not is_real(reference.dtype):
            reference = reference.astype(float)
        limits = self._range if clips and math.isfinite(self._range[0]) else None
        return Distance.between(reference, other, self._masked, limits)

    def judge(self, ours: Value, theirs: Value, has_alike_sources: bool, peak: float) -> None:
        """`peak` is the largest magnitude among its sources."""
        tally = self._tally
        history = ours.history.joined(theirs.history)
        tally.is_rounded |= history.is_rounded or any(self._storages)
        tally.failure = tally.failure or history.failure
        # A clamp may have been left to the range. This lane also tells the layout best.
        whole = own = ideal = self._distance(ours.ideal, theirs.ideal, clips=True)
        if isinstance(ideal, Distance):
            tally.ideal.add(ideal)
        if self._step or ours.own is not ours.ideal or theirs.own is not theirs.ideal:
            whole = own = self._distance(ours.own, theirs.own)
        if ours.whole is not ours.own or theirs.whole is not theirs.own:
            whole = self._distance(ours.whole, theirs.whole)
        if isinstance(whole, str):
            tally.other_shape = whole
        else:
            tally.whole.add(whole)
        own = Distance(largest=math.nan) if isinstance(own, str) else own
        tally.own.add(own)
        is_direct = own.largest <= self._limit(own, 1.001)
        tally.is_alike &= is_direct and tally.has_same_storage
        if history.failure:
            return
        why = tally.weights.fault
        is_reproduced = tally.has_same_storage and own.typical < _REPRODUCED_STEPS * self._step
        is_doubted = (tally.is_strict or tally.weights.changes) and not is_reproduced
        if not why and (not is_direct or is_doubted):
            why = self._excess(ideal, ours.history.doubts ^ theirs.history.doubts, own, peak)
            if why and (change := tally.weights.first_change):
                why = f"{change}; {why}"
        if not why and not is_direct:
            why = self._rounding_fault(theirs.history, own, has_alike_sources)
        tally.why = tally.why or why

    def _limit(self, distance: Distance, steps: float) -> float:
        return steps * self._step + self._tolerance * distance.peak

    def _excess(
        self, distance: Distance | str, doubts: frozenset[Doubt], own: Distance, peak: float
    ) -> str:
        """Of the ideal lanes. Empty if they agree."""
        if isinstance(distance, str):
            return distance
        tally = self._tally
        is_strict = tally.is_strict or tally.weights.changes
        limit = self._limit(distance, _STRICT_STEPS if is_strict else _IDEAL_STEPS)
        if any(tally.weights.changes):  # A guess at hidden rounding excuses no change that is seen.
            doubts = frozenset(each for each in doubts if not each.kind or each.share == math.inf)
        allowed = _DOUBT_MARGIN * math.hypot(*(each.share for each in doubts))
        if doubts and own.share < 1:
            allowed = max(allowed, _DROWNED * own.share)
        if distance.largest <= limit or distance.share <= allowed:
            return ""
        tally.is_faint = distance.largest <= _FLOAT_NOISE * peak
        if distance.largest == math.inf:
            return "only one of the two has NaN or an infinity"
        if not self._a.holds_reals(self._pair.first):
            return f"its elements differ, by up to {distance.largest:.3g}"
        apart = "apart from rounding, " if tally.is_rounded else ""
        return f"{apart}its largest error is {distance.largest:.3g}, and {limit:.3g} is allowed"

    def _rounding_fault(self, theirs: History, own: Distance, has_alike_sources: bool) -> str:
        tally = self._tally
        if own.largest == math.inf and not self._step:
            self._is_passed_on = bool(theirs.overflow and not self._pair.is_output)
            why = theirs.overflow or "only one of the two has NaN or an infinity"
            return "" if self._is_passed_on else why
        if theirs.overflow and own.share > _HARMED:
            return theirs.overflow
        if theirs.fault:
            return theirs.fault
        is_alike = tally.has_same_storage and has_alike_sources and tally.weights.are_equal
        if is_alike and _ALIKE_ERROR * (self._range[1] - self._range[0]) < own.typical < math.inf:
            return f"both store it alike, but they round {own.typical / self._step:.3g} steps apart"
        return ""

    def note_loss(self, what: str, reals: Array) -> None:
        """Of what a caller needs whole: an output, or a part of one."""
        if not (self.storage and (step := self.storage.step) and is_real(reals.dtype)):
            return
        self._tally.losses[what].add(reals, step)

    def fed_on(self, ours: Value, theirs: Value) -> tuple[Value, Value]:
        """What the readers of the pair get."""
        if self._is_passed_on:
            return ours, theirs
        pair, history = self._pair, History(frozenset([self._pair]))
        whole = self.reference(ours.whole, theirs.own)
        ideal = self.reference(ours.ideal, theirs.ideal)
        self._references.clear()
        is_array = isinstance(ours.whole, np.ndarray) and isinstance(theirs.whole, np.ndarray)
        if isinstance(ideal, str) or not is_array:
            return ours._replace(history=history), theirs._replace(history=history)
        # Where a size depends on the data, it may differ from lane to lane.
        reals, layout = ideal if isinstance(whole, str) else whole
        our_own = ours.ideal if isinstance(whole, str) else ours.whole
        their_own = np.asarray(self._b.as_stored(pair.second, reals), order="C")
        if not self._tally.whole.noise and np.array_equal(their_own, theirs.whole):
            their_own = theirs.whole
        if isinstance(whole, str) or (self._is_gridded and not self._tally.has_same_storage):
            held = layout.to_first(self._b.reals(pair.second, their_own))
            our_own = np.asarray(self._a.as_stored(pair.first, held), order="C")
        their_ideal = their_own
        if ours.ideal is not ours.whole or self.storage:
            their_ideal = np.asarray(self._b.as_unrounded(pair.second, ideal[0]), order="C")
        return (
            Value(ours.whole, our_own, ours.ideal, history),
            Value(theirs.whole, their_own, their_ideal, history),
        )
