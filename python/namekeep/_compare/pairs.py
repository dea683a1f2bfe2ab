"""Which tensor of one run stands for which of the other."""

from __future__ import annotations

import bisect
import collections
import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from .errors import Distance, rms
from .graph import DEQUANTIZERS, QUANTIZERS, Array, Graph, Values
from .layouts import Layout, layouts_between

# Two tensors this near are one, whatever the structure says.
_SAME = 1e-4
_MOST_CANDIDATES = 16


@dataclass(frozen=True)
class Run:
    graph: Graph
    values: Values

    def reals(self, name: str) -> Array:
        return self.graph.reals(name, self.values[name])

    def is_comparable(self, name: str) -> bool:
        if name not in self.values or self.values[name].dtype.kind not in "biufc":
            return False
        return name in self.graph.computed

    def as_integers(self, name: str) -> str:
        """The quantised tensor that this one only becomes, or comes from; else itself."""
        node, readers = self.graph.producers.get(name), self.graph.readers[name]
        found = name
        if node and node.op in DEQUANTIZERS:
            found = node.inputs[0]
        elif len(readers) == 1 and readers[0].op in QUANTIZERS and name not in self.graph.outputs:
            found = readers[0].outputs[0] if self.values[name].dtype.kind == "f" else name
        return found if found in self.graph.grids and self.is_comparable(found) else name


class Matched(NamedTuple):
    """As `ValuePair` in matching/value_pairs.h."""

    first: str
    second: str
    evidence: str
    shape: list[int]
    order: list[int]

    def layouts(self, first: tuple[int, ...], second: tuple[int, ...]) -> list[Layout]:
        """Without evidence for one, the data has to tell."""
        possible = layouts_between(first, second)
        if not possible or (self.evidence in ("interface", "guess", "") and not self.order):
            return possible
        shape = tuple(self.shape)
        if not shape or shape.count(-1) > 1:
            shape = first
        known = math.prod(size for size in shape if size != -1)
        shape = tuple(math.prod(first) // max(known, 1) if n == -1 else n for n in shape)
        order = tuple(self.order or range(len(shape)))
        fits = len(order) == len(shape) and math.prod(shape) == math.prod(first)
        return [Layout(order, second, shape, first)] if fits else possible


@dataclass(frozen=True)
class Pair:
    first: str
    second: str
    layout: Layout | None  # None if their shapes differ.
    name: str  # The first model's own name for it.


class Pairer:
    def __init__(self, first: Run, second: Run) -> None:
        self._first, self._second = first, second
        self.pairs: list[Pair] = []
        self.guesses: list[Pair] = []
        self._taken: tuple[set[str], set[str]] = set(), set()

    def _make(self, matched: Matched) -> Pair | None:
        a, b = self._first, self._second
        ours, theirs = matched.first, matched.second
        if not (a.is_comparable(ours) and b.is_comparable(theirs)):
            return None
        name = ours
        # A quantiser may leave a clamp to the range of the integers, so those are compared.
        if (a.as_integers(ours) == ours) != (b.as_integers(theirs) == theirs):
            ours, theirs = a.as_integers(ours), b.as_integers(theirs)
        if ours in self._taken[0] or theirs in self._taken[1]:
            return None
        if a.values[ours].dtype == b.values[theirs].dtype:
            # ONNX states no scale for integers that nothing dequantises, such as an output.
            grid = a.graph.grid(ours, a.values[ours]) or b.graph.grid(theirs, b.values[theirs])
            if grid and grid.scale.size == 1:
                a.graph.grids.setdefault(ours, grid)
                b.graph.grids.setdefault(theirs, grid)
        reference, other = a.reals(ours), b.reals(theirs)
        layouts = matched.layouts(reference.shape, other.shape)
        if a.graph.runtime == b.graph.runtime and reference.shape == other.shape:
            layouts = layouts[:1]
        if len(layouts) > 1:
            errors = [
                Distance.between(reference, each.to_first(other)).relative() for each in layouts
            ]
            if 2 * min(errors) < errors[0]:
                layouts = [layouts[errors.index(min(errors))]]
        return Pair(ours, theirs, next(iter(layouts), None), name)

    def add(self, pair: Pair | None) -> None:
        if pair:
            self.pairs.append(pair)
            self._taken[0].update((pair.first, pair.name))
            self._taken[1].add(pair.second)

    def add_matched(self, matched: Matched) -> None:
        """A guess is a pair only if the data bears it out."""
        pair = self._make(matched)
        is_fetched = matched.first == matched.second and matched.first in self._first.graph.outputs
        # A caller who fetches an output by its name expects its axes.
        if pair and pair.layout and is_fetched and not pair.layout.keeps_axes:
            pair = replace(pair, layout=None)
        if pair and (matched.evidence != "guess" or self._is_borne_out(pair)):
            self.add(pair)
        elif pair and pair.layout:
            self.guesses.append(pair)

    def is_free(self, pair: Pair) -> bool:
        return pair.first not in self._taken[0] and pair.second not in self._taken[1]

    def has(self, ours: str) -> bool:
        return ours in self._taken[0]

    def _is_borne_out(self, pair: Pair) -> bool:
        if pair.layout is None:
            return False
        other = pair.layout.to_first(self._second.reals(pair.second))
        return Distance.between(self._first.reals(pair.first), other).relative() < _SAME

    def add_by_data(self) -> None:
        """For what another converter has rewritten beyond the matcher's reach."""
        by_size = collections.defaultdict(list)
        for place, name in enumerate(self._free_in(self._second, 1)):
            if math.isfinite(level := rms(data := self._second.reals(name))):
                by_size[data.size].append((level, place, name))
        for candidates in by_size.values():
            candidates.sort()
        for ours in self._free_in(self._first, 0):
            data = self._first.reals(ours)
            if data.size < 2 or not np.isfinite(data).all() or not data.std():
                continue
            level, candidates = rms(data), by_size[data.size]
            start = bisect.bisect(candidates, (level * (1 - _SAME),))
            near = [
                each
                for each in candidates[start : start + _MOST_CANDIDATES]
                if each[0] <= level * (1 + _SAME)
            ]
            for _, _, theirs in sorted(near, key=lambda each: each[1]):
                if (pair := self._make(Matched(ours, theirs, "", [], []))) and self._is_borne_out(
                    pair
                ):
                    self.add(pair)
                    break

    def _free_in(self, run: Run, side: int) -> list[str]:
        """Of the tensors that hold reals, since small integers are often equal by chance."""
        return [
            name
            for name in run.graph.producers
            if name in run.graph.varying
            and name not in self._taken[side]
            and run.is_comparable(name)
            if run.values[name].dtype.kind == "f"
            or name in run.graph.grids
            or name in run.graph.outputs
        ]

    def add_guessed_outputs(self) -> None:
        """Outputs are to agree even on weak evidence."""
        b = self._second
        theirs = {b.as_integers(name) for name in b.graph.outputs if name in b.values}
        theirs.update(b.graph.outputs)
        for guess in self.guesses:
            is_output = guess.name in self._first.graph.outputs and guess.second in theirs
            if is_output and self.is_free(guess):
                self.add(guess)
