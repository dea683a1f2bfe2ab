"""How far two tensors are apart."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from .storage import Array, is_real

# Below this a score is masked out. Tools for half precision put -10,000 for minus infinity.
MASKED = -9000
_CACHED_ELEMENTS = 1 << 16
# Beyond these, squares leave the range of float32.
_TINY, _HUGE = 1e-15, 1e15


@dataclass
class Distance:
    """Sums over any number of samples. For indices and truth values, noise counts what differs."""

    count: int = 0
    signal: float = 0
    noise: float = 0
    other_signal: float = 0
    largest: float = 0
    peak: float = 0

    @staticmethod
    def between(
        reference: Array,
        other: Array,
        masked: float | None = None,
        limits: tuple[float, float] | None = None,
    ) -> Distance:
        """Where the reference is masked out, the other may be anything up to `masked`.

        Both are first clipped to any `limits`.
        """
        distance = Distance()
        reference, other = reference.ravel(), other.ravel()
        add = distance._add_reals if is_real(reference.dtype) else distance._add_discrete
        for start in range(0, reference.size, _CACHED_ELEMENTS):
            pieces = (each[start : start + _CACHED_ELEMENTS] for each in (reference, other))
            ours, theirs = (each.clip(*limits) if limits else each for each in pieces)
            add(ours, theirs, masked)
        return distance

    def _add_discrete(self, reference: Array, other: Array, _masked: float | None) -> None:
        differing = int(np.count_nonzero(reference != other))
        largest = float(bool(differing))
        if reference.dtype.kind in "iu" and other.dtype.kind in "iuf":
            largest = max(largest, float(abs(reference.astype(float) - other).max()))
        self.add(Distance(other.size, other.size, differing, other.size, largest))

    def _add_reals(self, reference: Array, other: Array, masked: float | None) -> None:
        errors, least = reference - other, float(reference.min())
        peak = max(float(reference.max()), -least)
        largest = max(float(errors.max()), -float(errors.min()))
        if not (least > MASKED and _TINY < peak < _HUGE and largest < _HUGE):
            reference, other = _without_masks(reference.astype(float), other.astype(float), masked)
            errors = reference - other
            if not np.isfinite(errors).all():
                self.add(Distance(errors.size, noise=math.inf, largest=math.inf))
                return
            peak, largest = (float(abs(each).max(initial=0)) for each in (reference, errors))
        signal, noise, other_signal = (float(each @ each) for each in (reference, errors, other))
        self.add(Distance(errors.size, signal, noise, other_signal, largest, peak))

    def add(self, more: Distance) -> None:
        self.count += more.count
        self.signal += more.signal
        self.noise += more.noise
        self.other_signal += more.other_signal
        self.largest = max(self.largest, more.largest)
        self.peak = max(self.peak, more.peak)

    @property
    def typical(self) -> float:
        """The root of the mean squared error."""
        return math.sqrt(self.noise / max(self.count, 1))

    @property
    def share(self) -> float:
        """The noise over the signal."""
        if not self.noise:
            return 0
        return math.sqrt(self.noise / self.signal) if self.signal else math.inf

    @property
    def snr_db(self) -> float:
        return -20 * math.log10(self.share) if self.share else math.inf

    @property
    def cosine(self) -> float:
        if not (lengths := math.sqrt(self.signal * self.other_signal)):
            return float(not self.noise)
        return min((self.signal + self.other_signal - self.noise) / 2 / lengths, 1)


def _without_masks(reference: Array, other: Array, masked: float | None) -> tuple[Array, Array]:
    """A mask would be the largest value by far, and hide the errors of the rest."""
    is_alike = (reference == other) | (np.isnan(reference) & np.isnan(other))
    skipped = is_alike & ~np.isfinite(reference)
    is_masked = (reference < MASKED) & np.isfinite(reference)
    if masked is not None:
        skipped |= (reference < MASKED) & (other <= masked)
    elif (rest := reference[np.isfinite(reference) & ~is_masked]).any() and is_masked.any():
        # It excuses nothing, but its error counts only in proportion, and it adds no signal.
        other[is_masked] = (other[is_masked] / reference[is_masked] - 1) * abs(rest).mean()
        reference[is_masked] = 0
    return reference[~skipped], other[~skipped]
