"""The ways in which two models may lay one tensor out."""

from __future__ import annotations

import math
from dataclasses import dataclass

from .graph import Array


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

    def to_second(self, data: Array) -> Array:
        return data.reshape(self.unmoved).transpose(self.order).reshape(self.shape)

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
