"""Gathers the pairs: the outputs, the inputs, what the matcher proves, and then guesses."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping

from ..graph import Graph
from .landmarks import by_module_paths, by_names, by_operands, by_weighted_layers, corrected
from .pairs import Matched, Pairs, guess, share_scales
from .survey import Survey

# As shares of the signal: tensors this near are the same, or the same but for rounding.
_SAME, _NEAR = 1e-4, 0.3
# Inner tensors may be this many times as far apart as the outputs.
_INNER_MARGIN = 10


def judged_outputs(graph: Graph, other: Graph) -> list[str]:
    """Without the new values of variables, if the other keeps those to itself."""
    hidden = {} if other.carried else graph.carried
    return [name for name in dict.fromkeys(graph.outputs) if name not in hidden]


class _Gatherer:
    def __init__(self, first: Survey, second: Survey, matched: list[Matched], pairs: Pairs) -> None:
        self._first, self._second, self._matched, self.pairs = first, second, matched, pairs

    def _free_outputs(self) -> tuple[list[str], list[str]]:
        a, b = self._first.graph, self._second.graph
        return (
            [name for name in judged_outputs(a, b) if name not in self.pairs.by_first],
            [name for name in judged_outputs(b, a) if name not in self.pairs.by_second],
        )

    def _candidate_outputs(self) -> Iterator[Matched]:
        """The likeliest first. One may be taken by the time that it comes."""
        ours, theirs = map(set, self._free_outputs())
        ends = [(each, *self.pairs.ends_of(each)) for each in self._matched]
        yield from (m for m, x, y in ends if x in ours and y in theirs and not m.is_guess)
        left, right = self._free_outputs()
        for each in self._first.alike(left, self._second, right, _NEAR):
            yield guess(each.first, each.second)
        # A cut ends at inner tensors.
        yield from (m for m, x, y in ends if x and y in theirs and not m.is_guess)
        a, b = self._first.graph, self._second.graph
        for each, x, y in ends:
            if x in ours and y in theirs and a.holds_reals(x) == b.holds_reals(y):
                yield each
        left, right = self._free_outputs()
        for name in left:
            size = self._first.size_of(name)
            yield from (guess(name, each) for each in right if self._second.size_of(each) == size)

    def add_outputs(self) -> None:
        for each in self._candidate_outputs():
            if self.pairs.add(each, is_output=True):
                ours, theirs = self.pairs.ends_of(each)
                share_scales(self._first.graph, ours, self._second.graph, theirs)

    def add_by_data(self, within: float) -> None:
        def free(graph: Graph, taken: Mapping[str, object]) -> list[str]:
            ends = graph.possible_rows()
            return [
                n for n in ends if n not in taken and n in graph.varying and graph.holds_reals(n)
            ]

        ours = free(self._first.graph, self.pairs.by_first)
        theirs = free(self._second.graph, self.pairs.by_second)
        for each in self._first.alike(ours, self._second, theirs, within):
            self.pairs.add(each)

    def add_guesses(self, guesses: Iterable[Matched], within: float) -> None:
        """Those of the same size, whose sketches are nearer than a share `within`."""
        for each in guesses:
            sizes = self._first.size_of(each.first), self._second.size_of(each.second)
            if self._first.graph.may_be_row(each.first) and sizes[0] == sizes[1]:
                ours, theirs = self.pairs.ends_of(each)
                if within == math.inf or self._first.apart(ours, self._second, theirs) < within:
                    self.pairs.add(each)


def gather_pairs(
    first: Survey,
    second: Survey,
    matched: list[Matched],
    sources: Mapping[str, str],
    *,
    expects_fault: bool,
) -> Pairs:
    """`sources` has the first's tensor for each input of the second.

    A wrong guess costs further runs, so those that the data belies are taken only for a fault, or
    where there is too much noise to tell.
    """
    pairs = Pairs(first.graph, second.graph, sources)
    gatherer = _Gatherer(first, second, matched, pairs)
    gatherer.add_outputs()
    apart = (first.apart(ours, second, pair.second) for ours, pair in pairs.by_first.items())
    within = _SAME + _INNER_MARGIN * max(apart, default=0)
    if expects_fault or not within < _NEAR:
        within = math.inf
    for theirs, ours in sources.items():
        pairs.add(Matched(ours, theirs, "interface", [], []))
    known = {each[:2] for each in matched}
    if expects_fault:
        matched = list(corrected(first.graph, second.graph, matched))
    for each in matched:
        if not each.is_guess or each[:2] not in known:
            pairs.add(each)
    gatherer.add_by_data(_SAME)
    gatherer.add_guesses(by_module_paths(first, second), within)
    gatherer.add_guesses(matched, within)
    gatherer.add_guesses(by_names(first.graph, second.graph), within)
    gatherer.add_guesses(by_weighted_layers(first, second), within)
    gatherer.add_guesses(by_operands(first, second, pairs), within)
    if all(each.evidence == "interface" for each in matched):
        gatherer.add_by_data(min(within, _NEAR))
    return pairs
