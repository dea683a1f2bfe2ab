"""The ways in which two models may lay one tensor out."""

from __future__ import annotations

import functools
import itertools
import math
from dataclasses import dataclass

import numpy as np

from .storage import Array

_SKETCHED = 256
_MOST_AXES = 5


@dataclass(frozen=True)
class Layout:
    """The second tensor is the first in `unmoved`, with its axes in `order`, then in `shape`."""

    order: tuple[int, ...]
    shape: tuple[int, ...]
    unmoved: tuple[int, ...]
    first_shape: tuple[int, ...]

    @property
    def keeps_axes(self) -> bool:
        """But for those of size 1."""
        moved = (self.unmoved[axis] for axis in self.order)
        return [size for size in moved if size != 1] == [size for size in self.shape if size != 1]

    @property
    def moves_elements(self) -> bool:
        axes = [axis for axis in self.order if self.unmoved[axis] != 1]
        return axes != sorted(axes)

    def to_second(self, data: Array) -> Array:
        return data.reshape(self.unmoved).transpose(self.order).reshape(self.shape)

    def sketch(self, data: Array) -> Array:
        """The same as `sketch(self.to_second(data))`, with no copy of the rest."""
        return np.asarray(data.reshape(-1)[_moved_places(self.unmoved, self.order)], float)

    def to_first(self, data: Array) -> Array:
        moved = data.reshape([self.unmoved[axis] for axis in self.order])
        back = [self.order.index(axis) for axis in range(len(self.order))]
        return moved.transpose(back).reshape(self.first_shape)


def orders_of(rank: int) -> list[tuple[int, ...]]:
    """As it is, with channels last, and with channels first."""
    axes = tuple(range(rank))
    return [axes] if rank < 3 else [axes, (0, *axes[2:], 1), (0, rank - 1, *axes[1:-1])]


def layouts_between(first: tuple[int, ...], second: tuple[int, ...]) -> list[Layout]:
    """The likeliest first. There is none if the number of elements differs."""
    if math.prod(first) != math.prod(second):
        return []
    orders = orders_of(len(first))
    fitting = [order for order in orders if tuple(first[axis] for axis in order) == second]
    return [Layout(order, second, first, first) for order in fitting or orders[:1]]


def any_layouts_between(first: tuple[int, ...], second: tuple[int, ...]) -> list[Layout]:
    """With every order of the axes, as weights may have."""
    ours, theirs = (tuple(size for size in shape if size != 1) for shape in (first, second))
    if math.prod(ours) != math.prod(theirs) or len(ours) > _MOST_AXES:
        return layouts_between(first, second)
    orders = list(itertools.permutations(range(len(ours))))
    fitting = [order for order in orders if tuple(ours[axis] for axis in order) == theirs]
    return [Layout(order, second, ours, first) for order in fitting or orders]


@functools.lru_cache(4096)
def _moved_places(shape: tuple[int, ...], order: tuple[int, ...]) -> Array:
    size = math.prod(shape)
    places = np.random.default_rng(0).integers(size or 1, size=_SKETCHED)
    places = places if size > _SKETCHED else np.arange(size)
    if not shape or not size:
        return places
    indices = np.unravel_index(places, [shape[axis] for axis in order])
    return np.ravel_multi_index([indices[order.index(axis)] for axis in range(len(order))], shape)


def sketch(data: Array) -> Array:
    """A few elements, from places that depend only on how many there are."""
    return np.asarray(data.reshape(-1)[_moved_places((data.size,), (0,))], float)


def cosine(ours: Array, theirs: Array) -> float:
    """Of two sketches; 0 where it is not a number."""
    lengths = math.sqrt((ours @ ours) * (theirs @ theirs))
    return float(ours @ theirs) / lengths if 0 < lengths < math.inf else 0
