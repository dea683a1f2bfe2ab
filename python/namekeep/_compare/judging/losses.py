"""Whether rounding leaves enough of what a caller needs whole: an output, or a part of one."""

from __future__ import annotations

import numpy as np

from ..distance import Distance
from ..storage import Array

_ROUNDED_AWAY = 0.5
# So many channels may not all round to zero, if they reach this share of a step.
_LOST_CHANNELS, _SEEN_STEPS, _FEWEST_IN_CHANNEL = 0.25, 0.05, 8
# Below this step it may hold probabilities, most of which are near zero anyway.
_PROBABILITY_STEP = 1 / 100


class Loss:
    def __init__(self) -> None:
        self._whole = Distance()
        self._peaks: dict[tuple[int, int], Array] = {}  # In steps, by an axis and its length.

    def add(self, reals: Array, step: float) -> None:
        self._whole.add(Distance.between(reals, np.rint(reals / step) * step))
        for axis, length in enumerate(reals.shape) if step > _PROBABILITY_STEP else []:
            rest = tuple(each for each in range(reals.ndim) if each != axis)
            peaks = abs(reals).max(rest, initial=0) / step
            self._peaks[axis, length] = np.maximum(peaks, self._peaks.get((axis, length), 0))

    def why(self, what: str) -> str:
        """Empty if enough is left."""
        if self._whole.share >= _ROUNDED_AWAY:
            return f"rounding to its steps loses {self._whole.share:.0%} of {what}"
        # As a detector's scores beside its boxes.
        for peaks in self._peaks.values():
            lost = int(((peaks > _SEEN_STEPS) & (peaks < 0.5)).sum())
            is_seen = self._whole.count >= _FEWEST_IN_CHANNEL * peaks.size > 0
            if is_seen and lost >= _LOST_CHANNELS * peaks.size:
                return f"{lost} of the {peaks.size} channels of {what} round to zero"
        return ""
