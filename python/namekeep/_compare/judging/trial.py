"""Runs both models on all samples, layer by layer, with one set of pairs."""

from __future__ import annotations

import collections
import functools
import math
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field

from ..distance import Distance
from ..graph import Data, Graph, Node, RunError, Values
from ..inputs.feeding import as_input, second_inputs
from ..pairing.pairs import Pair
from ..storage import Array
from ..whole_runs import Compute, WholeRun
from .judge import Judge, Tally
from .lanes import History, Lanes, Value
from .plan import Layer, Work, plan
from .ranges import Ranges
from .weights import WeightFindings, compare_weights, substituted

_CONCATS = {"Concat", "CONCATENATION", "QLinearConcat", "cat"}
# No more samples are run again, to see what a range costs.
_KEPT_SAMPLES = 4


class SideError(Exception):
    """The first (0) or the second (1) model failed to run."""

    def __init__(self, side: int, error: RunError) -> None:
        super().__init__(str(error))
        self.side = side


@dataclass
class Subjects:
    """What all trials of two graphs share."""

    graphs: tuple[Graph, Graph]
    sources: Mapping[str, str]  # For each input of the second, the first's tensor.
    samples: Callable[[], Iterable[Values]]
    tolerance: float
    tell: Callable[[str], None]
    _weights: dict[object, WeightFindings] = field(default_factory=dict)

    def weights_of(self, layer: Layer) -> WeightFindings:
        if (key := tuple(map(tuple, layer.nodes))) not in self._weights:
            self._weights[key] = compare_weights(self.graphs, layer.nodes, self.tolerance)
        return self._weights[key]


@dataclass
class _Kept:
    """Of one sample."""

    sources: Values = field(default_factory=dict)
    outputs: dict[str, Array] = field(default_factory=dict)  # The first's, by the second's names.


class Trial:
    def __init__(
        self,
        subjects: Subjects,
        pairs: Iterable[Pair],
        unfed: Collection[Pair] = (),
        strict: Collection[Pair] = (),
    ) -> None:
        """`unfed` pairs are only measured. `strict` ones get little allowance for their steps."""
        self._subjects, self._graphs = subjects, subjects.graphs
        self._steps = plan(self._graphs, pairs, subjects.sources)
        self._weights = {layer: subjects.weights_of(layer) for layer, _ in self._steps}
        self.tallies = {
            layer.pair: Tally(layer, self._weights[layer], layer.pair in strict)
            for layer, work in self._steps
            if layer.pair and not work
        }
        for pair in unfed:
            self.tallies[pair].layer.is_fed_on = False
        self.ranges = Ranges(self._graphs[1])
        storages = (self._graphs[1].storage(pair.second) for pair in self.tallies)
        self._paired_ranges = {each.key for each in storages if each}
        self._concats = {self._graphs[0].forms.get(p.first, [""])[0] for p in self.tallies}
        self._kept: list[_Kept] = []
        self._states: list[dict[str, Value]] = []
        for graph in self._graphs:
            graph.restart()
            self._states.append({n: Value.of(graph.constant(n)) for n in graph.carried.values()})
        self._uses = self._count_uses()
        self.sample_count = 0
        for feeds in subjects.samples():
            self.sample_count += 1
            subjects.tell(f"running {len(self.tallies)} layers on sample {self.sample_count}")
            self._run(feeds)

    def _count_uses(self) -> list[collections.Counter[str]]:
        uses = [collections.Counter(graph.carried.keys()) for graph in self._graphs]
        for layer, work in self._steps:
            if work and isinstance(work.item, Node):
                uses[work.side].update(work.item.inputs)
            elif work:
                uses[0][self._subjects.sources[str(work.item)]] += 1
            elif layer.pair:
                uses[0][layer.pair.first] += 1
                uses[1][layer.pair.second] += 1
        return uses

    def _run(self, feeds: Values) -> None:
        self._sample, self._joined = _Kept(), dict[str, dict[str, Data]]()
        self._lanes = (
            Lanes(self._graphs[0], self._uses[0]),
            Lanes(self._graphs[1], self._uses[1], self._observe),
        )
        for name, data in feeds.items():
            self._lanes[0].put(name, Value.of(data))
        for lanes, state in zip(self._lanes, self._states, strict=True):
            for name, value in state.items():
                lanes.put(name, value._replace(history=value.history._replace(sources=frozenset())))
        for layer, work in self._steps:
            self._layer = layer
            if work is None:
                self._judge(layer)
            elif isinstance(work.item, Node):
                self._compute(layer, work, work.item)
            else:
                self._feed(work.item)
        for lanes, state in zip(self._lanes, self._states, strict=True):
            state.update({name: lanes.take(new) for new, name in lanes.graph.carried.items()})
        if len(self._kept) < _KEPT_SAMPLES:
            self._kept.append(self._sample)

    def _observe(self, name: str, codes: Array) -> None:
        """Where there is a pair, the first model's values say more."""
        if (storage := self.ranges.storage(name)) and storage.key not in self._paired_ranges:
            self.ranges.observe(self._layer, name, storage, codes)

    def _compute(self, layer: Layer, work: Work, node: Node) -> None:
        side, found = work.side, self._weights[layer]
        weights = {}
        for name in node.inputs:
            other, doubt = found.substitutes[side].get(name), found.doubts[side].get(name)
            if other or doubt:
                data = self._graphs[side].constant(name)
                ideal = substituted(self._graphs, side, name, other) if other else data
                doubts = frozenset([doubt] if doubt else [])
                weights[name] = Value(data, data, ideal, History(doubts=doubts, is_rounded=True))
        try:
            operands = self._lanes[side].run(node, weights)
        except RunError as error:
            raise SideError(side, error) from error
        if not side and node.op in _CONCATS and node.outputs[0] in self._concats:
            self._joined[node.outputs[0]] = {
                name: value.whole
                for name, value in zip(node.inputs, operands, strict=True)
                if name in self._graphs[0].varying
            }

    def _feed(self, name: str) -> None:
        first, second = self._graphs
        source = self._subjects.sources[name]
        value = self._lanes[0].take(source)
        self._sample.sources[source] = value.whole
        [wanted] = [each for each in second.inputs if each.name == name]
        convert = functools.partial(as_input, first, source, wanted=wanted)
        whole = convert(value.whole, store=second.as_stored)
        own = whole if value.own is value.whole else convert(value.own, store=second.as_stored)
        is_exact = value.ideal is value.whole and not second.storage(name)
        ideal = whole if is_exact else convert(value.ideal, store=second.as_unrounded)
        self._lanes[1].put(name, Value(whole, own, ideal))

    def _judge(self, layer: Layer) -> None:
        assert layer.pair is not None
        first, pair, tally = self._graphs[0], layer.pair, self.tallies[layer.pair]
        ours, theirs = self._lanes[0].take(pair.first), self._lanes[1].take(pair.second)
        tally.sources |= ours.history.sources | theirs.history.sources
        sources = [self.tallies[each] for each in tally.sources]
        judge = Judge(self._graphs, tally, self._subjects.tolerance)
        peak = max((each.own.peak for each in sources), default=0)
        judge.judge(ours, theirs, all(each.has_same_storage for each in sources), peak)
        head = first.forms.get(pair.first, [""])[0]
        for name, data in self._joined.pop(head, {}).items():
            judge.note_loss(f'its operand "{first.title_of(name)}"', first.reals(name, data))
        if not isinstance(found := judge.reference(ours.whole, theirs.whole), str):
            reals = found[0]
            if pair.is_output:
                self._sample.outputs[pair.second] = reals
                judge.note_loss("this output", reals)
            if judge.storage and judge.storage.grid and not tally.has_same_storage:
                name = self._graphs[1].title_of(pair.second)
                self.ranges.observe(layer, name, judge.storage, judge.storage.grid.codes(reals))
        if layer.is_fed_on:
            ours, theirs = judge.fed_on(ours, theirs)
            self._lanes[0].put(pair.first, ours)
            self._lanes[1].put(pair.second, theirs)

    def without_rounding(self) -> dict[Pair, Distance]:
        """How far each pair is apart when both models run from end to end in the ideal lane."""
        again = Trial(self._subjects, self.tallies, unfed=self.tallies)
        return {pair: tally.ideal for pair, tally in again.tallies.items()}

    def _noise_with(self, compute: Compute | None, unrounded: set[str]) -> dict[str, float]:
        first, second = self._graphs

        def store(name: str, reals: Array) -> Array:
            return (second.as_unrounded if name in unrounded else second.as_stored)(name, reals)

        run, noise = WholeRun(second, compute), collections.defaultdict[str, float](float)
        for kept in self._kept:
            feeds = second_inputs(first, kept.sources, second, self._subjects.sources, store)
            results = run.step(feeds, kept.outputs)
            for name, reference in kept.outputs.items():
                other = second.reals(name, results[name])
                fits = other.shape == reference.shape
                noise[name] += Distance.between(reference, other).noise if fits else math.inf
        return noise

    @functools.cached_property
    def _noise(self) -> dict[str, float]:
        return self._noise_with(None, set())

    def gain_of(self, compute: Compute, unrounded: set[str]) -> float:
        """In decibels, at the output that gains most when the second model is run in that way."""
        self._subjects.tell(f"running the second model with {len(unrounded)} tensors unrounded")
        after = self._noise_with(compute, unrounded)
        ratios = [before / max(after[name], 1e-300) for name, before in self._noise.items()]
        return 10 * math.log10(max([1, *(each for each in ratios if not math.isnan(each))]))
