"""Which tensor of one model stands for which of the other."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from ..graph import QUANTIZERS, Graph
from ..layouts import Layout, any_layouts_between, layouts_between
from ..storage import Storage, is_real


class Matched(NamedTuple):
    """As `ValuePair` in matching/value_pairs.h."""

    first: str
    second: str
    evidence: str
    shape: list[int]
    order: list[int]

    @property
    def is_guess(self) -> bool:
        return self.evidence == "guess"

    def layouts(self, first: tuple[int, ...], second: tuple[int, ...]) -> list[Layout]:
        """Without evidence for one, the data has to tell."""
        possible = layouts_between(first, second)
        if not possible or (self.evidence in ("interface", "guess") and not self.order):
            return possible
        shape = tuple(self.shape)
        if not shape or shape.count(-1) > 1:
            shape = first
        known = math.prod(size for size in shape if size != -1)
        shape = tuple(math.prod(first) // max(known, 1) if n == -1 else n for n in shape)
        order = tuple(self.order or range(len(shape)))
        fits = len(order) == len(shape) and math.prod(shape) == math.prod(first)
        return [Layout(order, second, shape, first)] if fits else possible


def guess(first: str, second: str, order: Iterable[int] = ()) -> Matched:
    return Matched(first, second, "guess", [], list(order))


@dataclass(frozen=True, eq=False)
class Pair:
    """`first` and `second` are the last of their forms, which further nodes read."""

    first: str
    second: str
    matched: Matched
    is_output: bool
    keeps_layouts: bool

    def layouts(self, first: tuple[int, ...], second: tuple[int, ...]) -> list[Layout]:
        if self.is_output:  # A caller gets it as it is, so at most its axes may move.
            between = any_layouts_between if self.matched.order else layouts_between
            return [
                each
                for each in between(first, second)
                if each.keeps_axes and not (self.keeps_layouts and each.moves_elements)
            ]
        if self.keeps_layouts and not self.matched.order and first == second:
            return layouts_between(first, second)[:1]
        return self.matched.layouts(first, second)


def _stored_alike(graph: Graph, name: str, wanted: Storage | None) -> str:
    """Past a further rounding, if that is the one that the other model has."""
    own, readers = graph.storage(name), graph.readers[name]
    if not (own and wanted) or own.key == wanted.key or name in graph.outputs:
        return name
    if len(readers) != 1 or readers[0].op not in QUANTIZERS:
        return name
    later = graph.forms[readers[0].outputs[0]][-1]
    return later if (storage := graph.storage(later)) and storage.key == wanted.key else name


class Pairs:
    """Each tensor is in one pair at most, with all its forms. The first to be added stays."""

    def __init__(self, first: Graph, second: Graph, sources: Mapping[str, str]) -> None:
        """`sources` has the first's tensor for each input of the second."""
        self.first, self.second = first, second
        # A conversion moves channels, and its inputs show that if it has come back since.
        self._keeps_layouts = first.has_channels_last == second.has_channels_last and all(
            first.shapes.get(ours) == second.shapes.get(theirs) for theirs, ours in sources.items()
        )
        self.by_first: dict[str, Pair] = {}
        self.by_second: dict[str, Pair] = {}

    def ends_of(self, matched: Matched) -> tuple[str, str]:
        """Empty for what is not computed."""
        ours = self.first.forms.get(matched.first, [""])[-1]
        theirs = self.second.forms.get(matched.second, [""])[-1]
        ours = _stored_alike(self.first, ours, self.second.storage(theirs))
        return ours, _stored_alike(self.second, theirs, self.first.storage(ours))

    def add(self, matched: Matched, *, is_output: bool = False) -> bool:
        ours, theirs = self.ends_of(matched)
        if ours in self.by_first or theirs in self.by_second:
            return False
        if not is_output and not self._are_comparable(ours, theirs):
            return False
        pair = Pair(ours, theirs, matched, is_output, self._keeps_layouts)
        self.by_first[ours] = self.by_second[theirs] = pair
        return True

    def _are_comparable(self, ours: str, theirs: str) -> bool:
        a, b = self.first, self.second
        if ours not in a.shapes or theirs not in b.shapes or theirs in b.weights:
            return False
        if a.has_state and (ours in a.carried.values() or theirs in b.carried.values()):
            return False
        return ours not in a.weights and a.holds_reals(ours) == b.holds_reals(theirs)


def share_scales(first: Graph, ours: str, second: Graph, theirs: str) -> None:
    """ONNX states no scale for integers that nothing dequantises, such as an output."""
    grid, dtype = first.grids.get(ours) or second.grids.get(theirs), first.dtypes.get(ours)
    is_alike = dtype is not None and dtype == second.dtypes.get(theirs) and not is_real(dtype)
    if grid and grid.scale.size == 1 and is_alike:
        first.grids.setdefault(ours, grid)
        second.grids.setdefault(theirs, grid)
