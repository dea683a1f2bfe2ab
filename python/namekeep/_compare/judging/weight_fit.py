"""How one model's weight follows from the other's: by rounding, by a gain, or not at all."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..distance import MASKED
from ..graph import Weight
from ..layouts import Layout
from ..storage import Array

FEWEST_FOR_GAIN = 4
# In steps. To the nearest gives 0.29, and quantisers that make up for their errors about 0.5.
_TYPICAL_STEPS, _MOST_STEPS = 0.75, 4
# A gain counts if it is this far from 1, and this many standard errors.
_GAIN_SHARE, _GAIN_ERRORS = 0.015, 5
# Where this share of a matrix is as it should be, no rewrite explains the rest.
_INTACT = 0.9
_ONLY_GAIN = 0.75  # Of the difference's power.
_PIECE = 1 << 17


def is_matrix(shape: tuple[int, ...]) -> bool:
    return sum(size > 1 for size in shape) > 1


def _dot(first: Array, second: Array) -> float:
    return float(first.ravel() @ second.ravel())


def rms(data: Array) -> float:
    flat = data.astype(float) if data.size < _PIECE else data
    return math.sqrt(_dot(flat, flat) / max(flat.size, 1))


@dataclass
class _Errors:
    """Sums and counts. Those of errors are in steps."""

    count: int = 0
    power: float = 0
    off: int = 0  # By more than one.
    far: int = 0
    clipped: int = 0  # Of those that are far.
    signal: float = 0
    difference_power: float = 0
    difference_along_signal: float = 0
    # Of what the coarser has beyond the rounding of the finer.
    excess_power: float = 0
    excess_along_signal: float = 0

    @property
    def is_rounding(self) -> bool:
        return self.power <= _TYPICAL_STEPS**2 * self.count and self.far == self.clipped

    @property
    def is_biased(self) -> bool:
        chance = math.sqrt(self.excess_power * self.signal / self.count)
        return abs(self.excess_along_signal) > max(_GAIN_SHARE * self.signal, _GAIN_ERRORS * chance)

    @property
    def is_only_gain(self) -> bool:
        """Weights that were trained on their steps have the same codes at a wrong scale."""
        along = abs(self.difference_along_signal)
        is_most = along**2 > _ONLY_GAIN * self.difference_power * self.signal
        return is_most and along > _GAIN_SHARE * self.signal


class Fit:
    """In the second's layout. `finer` is 0 or 1, for the weight that is less rounded."""

    def __init__(
        self, ours: Weight, theirs: Weight, layout: Layout, finer: int, tolerance: float
    ) -> None:
        self.layout, self.finer, self.gain = layout, finer, np.ones([], np.float32)
        self._ours = np.atleast_1d(np.ascontiguousarray(layout.to_second(ours.reals)))
        self._theirs = np.atleast_1d(theirs.reals)
        coarse = ours if finer else theirs
        steps = np.zeros([], np.float32) if coarse.steps is None else coarse.steps
        if finer and steps.size > 1:
            steps = layout.to_second(np.broadcast_to(steps, ours.reals.shape))
        peak = max(float(self._theirs.max()), -max(float(self._theirs.min()), MASKED))
        self._least_step = np.float32(max(tolerance * peak / _MOST_STEPS, 1e-30))
        self._steps, self._precision = steps, np.float32(coarse.precision)
        self.is_equal = all(np.array_equal(a, b, equal_nan=True) for a, b in self._pieces())

    def _pieces(self, *more: Array) -> Iterator[list[Array]]:
        """Of both weights, and of arrays that broadcast to them."""
        shape = self._theirs.shape
        arrays = [self._ours, self._theirs, *(np.broadcast_to(each, shape) for each in more)]
        rows = max(_PIECE * shape[0] // self._theirs.size, 1)
        return ([each[at : at + rows] for each in arrays] for at in range(0, shape[0], rows))

    def _errors(self, gain: Array) -> _Errors:
        found = _Errors(self._theirs.size)
        for ours, theirs, least_steps, gains in self._pieces(self._steps, gain):
            expected, given = (ours * gains).clip(MASKED), theirs.clip(MASKED)
            fine, coarse = (given, expected) if self.finer else (expected, given)
            steps = np.maximum(least_steps, self._least_step)
            if self._precision:
                steps = np.maximum(steps, abs(coarse) * self._precision)
            difference = coarse - fine
            found.difference_power += _dot(difference, difference)
            found.difference_along_signal += _dot(difference, fine)
            errors = abs(difference) / steps
            found.power += _dot(errors, errors)
            found.off += int(np.count_nonzero(errors > 1))
            if (is_far := errors > _MOST_STEPS).any():
                # A quantiser may clip the largest.
                is_large = abs(coarse) > _MOST_STEPS * steps
                found.far += int(is_far.sum())
                found.clipped += int((is_far & is_large & (fine / coarse > 1)).sum())
            excess = coarse - np.rint(fine / steps) * steps
            found.signal += _dot(fine, fine)
            found.excess_power += _dot(excess, excess)
            found.excess_along_signal += _dot(excess, fine)
        return found

    def _gains(self) -> Iterator[Array]:
        """One for all, and then one for each index of an axis."""
        shape = self._theirs.shape
        axes = range(len(shape))
        for kept in ([], *([axis] for axis in axes if shape[axis] > 1)):
            over, under = (
                np.einsum(self._ours, axes, each, axes, kept, dtype=float)
                for each in (self._theirs, self._ours)
            )
            if self._theirs.size >= FEWEST_FOR_GAIN * over.size:
                gain = np.where((under > 0) & (over != 0), over / under, 1).astype(np.float32)
                yield gain.reshape([shape[axis] if axis in kept else 1 for axis in axes])

    def explain(self) -> Literal["equal", "rounded", "damaged", "scaled", "unknown"]:
        """For "scaled" it sets `gain`."""
        if self.is_equal:
            return "equal"
        self._as_it_is = errors = self._errors(self.gain)
        has_gain = errors.is_biased or (errors.is_only_gain and is_matrix(self._theirs.shape))
        if errors.is_rounding and not has_gain:
            return "rounded"
        if is_matrix(self._theirs.shape) and errors.far and self.intact_share >= _INTACT:
            return "damaged"
        for gain in self._gains():
            if self._errors(gain).is_rounding:
                self.gain = gain
                return "scaled"
        return "unknown"

    @property
    def intact_share(self) -> float:
        """Of its elements, once `explain` has run."""
        return 1 - self._as_it_is.off / self._as_it_is.count

    def change(self) -> str:
        """What `explain` found, unless that is no change."""
        if self.gain.size > 1:
            return f"is {self.gain.min():.3g} to {self.gain.max():.3g} times the first model's"
        if self.gain != 1:
            return f"is {self.gain.item():.3g} times the first model's"
        errors = self._as_it_is
        return f"is off by more than rounding in {errors.off} of {errors.count} elements"
