"""Compares the weights of a layer by their real values.

What one model has merely rounded, the other is given too. The layers must then agree as floats do.
"""

from __future__ import annotations

import math
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ..distance import MASKED
from ..graph import WRAPPERS, Graph, Node, Weight
from ..layouts import Layout, any_layouts_between, cosine, sketch
from ..storage import Array
from .weight_fit import FEWEST_FOR_GAIN, Fit, is_matrix, rms

_STEP_NOISE = 1 / math.sqrt(12)
_RELATED, _SAME_LAYOUT, _SAME_WEIGHT = 0.3, 0.7, 0.9  # Cosines.
# Of the noise. The gain of a channel whose weights mostly round to zero is fitted too low.
_BIASED_GAINS = 0.25
_MOST_NOISE = 0.15  # Of four bits. More would let a weight excuse its own ruin.
_MOSTLY = 0.5
_MOST_CANDIDATES = 16


class Doubt(NamedTuple):
    """A rounding whose effect is only estimated. Two models that round alike have equal ones."""

    size: int
    share: float
    kind: str = ""

    @staticmethod
    def of(size: int, share: float) -> Doubt:
        return Doubt(size, float(f"{share:.4g}"))


class Substitute(NamedTuple):
    """The other model's weight, as it stands for this one."""

    name: str
    layout: Layout
    gain: Array  # The second's over the first's, in the second's layout.


@dataclass
class WeightFindings:
    """The pairs are for the first and the second model, by its weights' names."""

    substitutes: tuple[dict[str, Substitute], ...] = field(default_factory=lambda: ({}, {}))
    doubts: tuple[dict[str, Doubt], ...] = field(default_factory=lambda: ({}, {}))
    # Each is a fault, unless something makes up for it. Those that a fold explains are empty.
    changes: list[str] = field(default_factory=list)
    is_replaced: bool = False  # Whether a matrix is evidently another.
    fault: str = ""

    @property
    def first_change(self) -> str:
        return next(filter(None, self.changes), "")

    @property
    def are_equal(self) -> bool:
        return not (any(self.substitutes) or any(self.doubts) or self.changes)


def substituted(graphs: tuple[Graph, Graph], side: int, name: str, other: Substitute) -> Array:
    weight = graphs[1 - side].weight(other.name)
    assert weight is not None
    if side:
        reals = other.layout.to_second(weight.reals) * other.gain
    else:
        is_scaled = (other.gain != 1).any()
        reals = other.layout.to_first(weight.reals / other.gain if is_scaled else weight.reals)
    return np.asarray(graphs[side].as_unrounded(name, reals), order="C")


def _best_layout(ours: Weight, theirs: Weight) -> tuple[float, Layout | None]:
    other = sketch(theirs.reals)
    layouts = any_layouts_between(ours.reals.shape, theirs.reals.shape)
    scored = [(abs(cosine(each.sketch(ours.reals), other)), each) for each in layouts]
    return max(scored, key=lambda each: round(each[0], 6), default=(0, None))


def likeness(first: Graph, ours: str, second: Graph, theirs: str) -> float:
    """The cosine of two weights, in the layout in which it is largest."""
    a = first.weight(ours) if ours in first.weights else None
    b = second.weight(theirs) if theirs in second.weights else None
    return _best_layout(a, b)[0] if a and b else 0


def _noise_of(weight: Weight) -> float:
    """As a share of its signal."""
    if weight.steps is None:
        return 0
    steps = rms(weight.steps) / (rms(weight.reals) or 1)
    return min(_STEP_NOISE * max(steps, weight.precision), 1)


def _weights_of(graph: Graph, nodes: list[Node]) -> dict[str, int]:
    """With their sizes."""
    operands = (node.inputs[:1] if node.op in WRAPPERS else node.inputs for node in nodes)
    names = dict.fromkeys(name for each in operands for name in each if name in graph.weights)
    return {name: size for name in names if (size := graph.size_of_weight(name))}


def _title_of(graph: Graph, name: str) -> str:
    while (node := graph.producers.get(name)) and node.inputs:
        name = node.inputs[0]
    return name


class _Comparer:
    def __init__(self, graphs: tuple[Graph, Graph], tolerance: float) -> None:
        self._graphs, self._tolerance = graphs, tolerance
        self.found = WeightFindings()
        self.paired: tuple[set[str], set[str]] = set(), set()
        self._unexplained: dict[str, str] = {}  # By the second's name.
        self._altered: set[str] = set()  # Those of them that are evidently the first's.
        self._by_channel: set[str] = set()  # Changes that a folded norm would make.
        self._if_folded: tuple[dict[str, Doubt], ...] = {}, {}

    def pair(self, name: str, candidates: list[str]) -> None:
        ours = self._graphs[0].weight(name)
        assert ours is not None
        weights = {n: w for n in candidates if (w := self._graphs[1].weight(n))}
        scored = [(*_best_layout(ours, weight), other) for other, weight in weights.items()]
        for score, layout, other in sorted(scored, key=lambda each: -each[0]):
            theirs = weights[other]
            is_empty = not (ours.reals.any() and theirs.reals.any())
            if layout is None or not (score > _RELATED or is_empty):
                continue
            finer = int(_noise_of(ours) > _noise_of(theirs))
            fit = Fit(ours, theirs, layout, finer, self._tolerance)
            kind = fit.explain()
            if kind in ("equal", "rounded", "scaled"):
                self._take((name, other), (ours, theirs), fit)
            is_unscaled = kind == "scaled" and not (ours.has_scale and theirs.has_scale)
            if kind in ("equal", "rounded") or is_unscaled:
                return
            change = f'its weight "{_title_of(self._graphs[0], name)}" {fit.change()}'
            if kind == "scaled":
                self.found.changes.append(change)
                self._by_channel.update([change] if fit.gain.size > 1 else [])
                return
            if kind == "damaged":
                self.found.fault, self.found.is_replaced = change, True
            elif is_matrix(ours.reals.shape) or fit.intact_share > _MOSTLY:
                self._unexplained.setdefault(other, change)
                if score > _SAME_LAYOUT and is_matrix(ours.reals.shape):
                    self._altered.add(other)

    def _take(self, names: tuple[str, str], weights: tuple[Weight, Weight], fit: Fit) -> None:
        self.paired[0].add(names[0])
        self.paired[1].add(names[1])
        side, noise = fit.finer, _noise_of(weights[1 - fit.finer])
        if fit.is_equal or not noise or weights[0].reals.min() < MASKED:
            return
        size, name = weights[0].reals.size, names[side]
        self.found.substitutes[side][name] = Substitute(names[1 - side], fit.layout, fit.gain)
        if (fit.gain != 1).any():
            self.found.doubts[side][name] = Doubt.of(
                size,
                noise * max(math.sqrt(fit.gain.size / size), _BIASED_GAINS * (fit.gain.size > 1)),
            )
        is_norm_after = fit.gain.size > 1 and weights[0].reals.ndim > 2
        if not is_norm_after:
            self._if_folded[side][name] = Doubt.of(size, noise)
        if not self._graphs[side].holds_reals(name):  # It is packed.
            del self.found.substitutes[side][name]
            self.found.doubts[side][name] = Doubt.of(size, noise)

    def weigh_unpaired(self, sizes: list[dict[str, int]]) -> None:
        found, left = self.found, [sizes[side].keys() - self.paired[side] for side in (0, 1)]
        misplaced = {
            name: other
            for name in sorted(left[1])
            if any(sizes[0][each] == sizes[1][name] for each in left[0])
            if (other := self._likest_elsewhere(name, sizes[0]))
        }
        for name, other in misplaced.items():
            title = _title_of(self._graphs[1], name)
            found.changes.append(f'in the second model its weight "{title}" holds "{other}"')
        found.changes += [self._unexplained[name] for name in self._unexplained if name in left[1]]
        large = [self._large(sizes[side], left[side]) for side in (0, 1)]
        unexcused, may_be_folded = set(misplaced), list(map(bool, large))
        # With nothing else that could have been folded into it, no rounding excuses it.
        is_lone = [*map(len, large)] == [1, 1] and len(found.changes) <= 1
        if is_lone and self._is_in_place_of(large[0][0], large[1][0], sizes):
            unexcused, may_be_folded = {*large[1]}, [False, False]
            title = _title_of(self._graphs[0], large[0][0])
            found.changes = found.changes or [f'its weight "{title}" has other values']
        found.is_replaced |= bool(unexcused)
        if may_be_folded[0]:
            found.changes = ["" if each in self._by_channel else each for each in found.changes]
        for side, graph in enumerate(self._graphs):
            for name in left[side] - unexcused if side else left[side]:
                if (weight := graph.weight(name)) and (noise := _noise_of(weight)):
                    found.doubts[side][name] = Doubt.of(weight.reals.size, min(noise, _MOST_NOISE))
            # What was folded into a weight before it was rounded, a substitute would have twice.
            if may_be_folded[side]:
                found.doubts[side].update(self._if_folded[side])

    def _is_in_place_of(self, ours: str, theirs: str, sizes: list[dict[str, int]]) -> bool:
        """Unless a converter may have reordered it, or folded a norm of another layer into it."""
        first, second = self._graphs
        is_comparable = first.runtime == second.runtime or theirs in self._altered
        return sizes[0][ours] == sizes[1][theirs] and is_comparable and not self._by_channel

    @staticmethod
    def _large(sizes: dict[str, int], names: set[str]) -> list[str]:
        return [name for name in names if sizes[name] >= FEWEST_FOR_GAIN]

    def _likest_elsewhere(self, name: str, own: Collection[str]) -> str:
        """The first model's matrix of another layer, if the second's is that."""
        first, second = self._graphs
        shape = sorted(size for size in second.shapes[name] if size > 1)
        for other in first.readers if len(shape) > 1 else []:
            is_alike = sorted(size for size in first.shapes.get(other, ()) if size > 1) == shape
            if (
                is_alike
                and other not in own
                and likeness(first, other, second, name) > _SAME_WEIGHT
            ):
                return _title_of(first, other)
        return ""


def compare_weights(
    graphs: tuple[Graph, Graph], nodes: tuple[list[Node], list[Node]], tolerance: float
) -> WeightFindings:
    comparer = _Comparer(graphs, tolerance)
    sizes = [_weights_of(graph, each) for graph, each in zip(graphs, nodes, strict=True)]
    for name, size in sizes[0].items():
        free = [n for n, each in sizes[1].items() if each == size and n not in comparer.paired[1]]
        comparer.pair(name, free[:_MOST_CANDIDATES])
    comparer.weigh_unpaired(sizes)
    return comparer.found
