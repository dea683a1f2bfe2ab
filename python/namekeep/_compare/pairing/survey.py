"""A first run of a graph, which leaves each tensor's shape and a few of its elements."""

from __future__ import annotations

import collections
import math
from collections.abc import Iterable, Iterator

import numpy as np

from ..distance import Distance
from ..graph import Data, Graph, Values, as_array
from ..layouts import Layout, orders_of
from ..storage import Array
from ..whole_runs import WholeRun
from .pairs import Matched, guess

# Of tensors of one size, no more are compared each with each.
_MOST_CANDIDATES = 512
_FEWEST_ELEMENTS = 4


class Survey:
    def __init__(self, graph: Graph, feeds: Values, kept: Iterable[str] = ()) -> None:
        self.graph = graph
        # In each of `orders_of` its axes.
        self.sketches: dict[str, list[Array]] = {}
        self.results = WholeRun(graph).step(feeds, kept, self._visit)

    def _visit(self, name: str, data: Data) -> None:
        self.graph.note(name, data)
        if not isinstance(data, np.ndarray) or data.dtype.kind in "OSUc":
            return
        grid = self.graph.grids.get(name)
        if grid and grid.scale.size > 1:
            data, grid = grid.reals(data), None
        layouts = (Layout(order, (), data.shape, ()) for order in orders_of(data.ndim))
        sketches = [each.sketch(data) for each in layouts]
        self.sketches[name] = [grid.reals(each) for each in sketches] if grid else sketches

    def size_of(self, name: str) -> int:
        shape = self.graph.shapes.get(name)
        return as_array(self.results.get(name)).size if shape is None else math.prod(shape)

    def is_clamped(self, name: str) -> bool:
        return name in self.sketches and bool((self.sketches[name][0] >= 0).all())

    def outputs_with_nan(self) -> list[str]:
        outputs = ((name, as_array(self.results[name])) for name in self.graph.outputs)
        return [name for name, data in outputs if data.dtype.kind == "f" and np.isnan(data).any()]

    def apart(self, name: str, other: Survey, partner: str) -> float:
        """As a share of the signal, in the nearest layout."""
        if name not in self.sketches or partner not in other.sketches:
            return math.inf
        theirs = other.sketches[partner][0]
        fitting = (each for each in self.sketches[name] if each.shape == theirs.shape)
        return min((Distance.between(each, theirs).share for each in fitting), default=math.inf)

    def _by_size(self, names: Iterable[str]) -> dict[int, list[str]]:
        """Without those that would be equal by chance."""
        found = collections.defaultdict(list)
        for name in names:
            sketch = self.sketches.get(name, [np.zeros(0)])[0]
            if len(sketch) >= _FEWEST_ELEMENTS and 0 < np.ptp(sketch) < math.inf:
                found[self.size_of(name)].append(name)
        return found

    def alike(
        self, names: Iterable[str], other: Survey, candidates: Iterable[str], within: float
    ) -> Iterator[Matched]:
        """Those that are nearer than a share `within`, the nearest first; else in their order."""
        theirs_by_size = other._by_size(candidates)
        for size, all_ours in self._by_size(names).items():
            all_theirs = theirs_by_size[size]
            count = math.ceil(max(len(all_ours), len(all_theirs)) / _MOST_CANDIDATES)
            for ours, theirs in zip(
                _split(all_ours, count), _split(all_theirs, count), strict=True
            ):
                if ours and theirs:
                    yield from self._alike(ours, other, theirs, within)

    def _alike(
        self, ours: list[str], other: Survey, theirs: list[str], within: float
    ) -> Iterator[Matched]:
        rows = [
            (name, order, sketch)
            for name in ours
            for order, sketch in zip(
                orders_of(len(self.graph.shapes[name])), self.sketches[name], strict=True
            )
        ]
        left = np.array([sketch for _, _, sketch in rows], float)
        right = np.array([other.sketches[name][0] for name in theirs], float)
        powers = np.square(left).sum(1, keepdims=True)
        shares = np.sqrt(abs(powers + np.square(right).sum(1) - 2 * left @ right.T) / powers)
        near = np.argwhere(shares < within)
        # What differs by no more than rounding keeps its order.
        for row, column in near[np.argsort(shares[tuple(near.T)].round(4), kind="stable")]:
            yield guess(rows[row][0], theirs[column], rows[row][1])


def _split(names: list[str], count: int) -> list[list[str]]:
    return [names[i * len(names) // count : (i + 1) * len(names) // count] for i in range(count)]
