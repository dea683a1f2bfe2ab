"""The order in which both models' nodes run, so that each pair is judged before it is read."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from ..graph import Graph, Node
from ..pairing.pairs import Pair


@dataclass(eq=False)
class Layer:
    """The nodes of each model that lie between a pair and the pairs before it."""

    pair: Pair | None  # None for what only leads to an unpaired output, or to state.
    nodes: tuple[list[Node], list[Node]] = field(default_factory=lambda: ([], []))
    is_fed_on: bool = True  # Unless the models compute two pairs in opposite orders.


class Work(NamedTuple):
    """A node of the first (0) or the second (1) model, or else an input of the second."""

    side: int
    item: Node | str


Step = tuple[Layer, Work | None]  # With no work, the layer is to be judged.


class _Planner:
    def __init__(
        self, graphs: tuple[Graph, Graph], pairs: Iterable[Pair], sources: Mapping[str, str]
    ) -> None:
        self._graphs, self._sources = graphs, sources
        places = {name: place for place, name in enumerate(graphs[0].producers)}
        ordered = sorted(pairs, key=lambda pair: places.get(pair.first, -1))
        self._layers = (
            {pair.first: Layer(pair) for pair in ordered},
            dict[str, Layer](),
        )
        self._layers[1].update((pair.second, self._layers[0][pair.first]) for pair in ordered)
        self._before: dict[Node, Node] = {}
        for graph in graphs:
            stateful = [node for node in graph.nodes if node.has_state]
            self._before.update(zip(stateful[1:], stateful, strict=False))
        self._done: set[Layer | Work] = set()
        self.steps: list[Step] = []
        for layer in self._layers[0].values():
            self._finish(layer, layer)
        rest = Layer(None)
        for side, graph in enumerate(graphs):
            for node in graph.running_nodes():
                self._finish(Work(side, node), rest)

    def _maker(self, side: int, name: str) -> Iterator[Work]:
        graph = self._graphs[side]
        if side and name in self._sources:
            yield Work(side, name)
        elif name in graph.producers and name not in graph.weights:
            yield Work(side, graph.producers[name])

    def _needs(self, task: Layer | Work) -> Iterator[Layer | Work]:
        if isinstance(task, Layer):
            assert task.pair is not None
            yield from self._maker(0, task.pair.first)
            yield from self._maker(1, task.pair.second)
        elif isinstance(task.item, str):
            yield from self._maker(0, self._sources[task.item])
        else:
            for name in task.item.inputs:
                if (layer := self._layers[task.side].get(name)) and layer.is_fed_on:
                    yield layer
                yield from self._maker(task.side, name)
            if task.item in self._before:
                yield Work(task.side, self._before[task.item])

    def _finish(self, goal: Layer | Work, owner: Layer) -> None:
        open_tasks = {} if goal in self._done else {goal: (owner, self._needs(goal))}
        while open_tasks:
            task = next(reversed(open_tasks))
            owner, needs = open_tasks[task]
            need = next((each for each in needs if each not in self._done), None)
            if need is None:
                del open_tasks[task]
                self._done.add(task)
                self.steps.append((owner, task if isinstance(task, Work) else None))
                if isinstance(task, Work) and isinstance(task.item, Node):
                    owner.nodes[task.side].append(task.item)
            elif need not in open_tasks:
                open_tasks[need] = need if isinstance(need, Layer) else owner, self._needs(need)
            elif isinstance(need, Layer):
                need.is_fed_on = False
            else:
                # A cycle, which runs through the latest layer.
                owner.is_fed_on = False
                while open_tasks.popitem()[0] is not owner:
                    pass


def plan(
    graphs: tuple[Graph, Graph], pairs: Iterable[Pair], sources: Mapping[str, str]
) -> list[Step]:
    """In the first model's order. `sources` has its tensor for each input of the second."""
    return _Planner(graphs, pairs, sources).steps
