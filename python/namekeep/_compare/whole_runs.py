"""Runs a graph as it is, and keeps only what is still to be read."""

from __future__ import annotations

import collections
from collections.abc import Callable, Iterable, Sequence

from .graph import Data, Graph, Node, RunError, Values

Compute = Callable[[Node, Sequence[Data]], list[Data]]


def failure_at(node: Node, error: RunError) -> RunError:
    result = f' "{node.outputs[0]}"' if node.outputs else ""
    return RunError(f"at the {node.op}{result}: {' '.join(str(error).split())}")


class WholeRun:
    """Each step starts from the state that the last one left."""

    def __init__(self, graph: Graph, compute: Compute | None = None) -> None:
        self._graph = graph
        self._compute = compute or (lambda node, operands: graph.compute(node, operands, "whole"))
        self._state = {name: graph.constant(name) for name in graph.carried.values()}
        graph.restart()

    def step(
        self,
        feeds: Values,
        kept: Iterable[str] = (),
        visit: Callable[[str, Data], None] = lambda _name, _data: None,
    ) -> Values:
        """Returns the outputs, and those that are to be `kept`."""
        graph, values = self._graph, feeds | self._state
        wanted = [*graph.outputs, *kept]
        uses = collections.Counter(name for node in graph.nodes for name in node.inputs)
        uses.update(wanted)

        def take(name: str) -> Data:
            if name in graph.weights:
                return graph.constant(name)
            uses[name] -= 1
            return values[name] if uses[name] else values.pop(name)

        for name, data in feeds.items():
            visit(name, data)
        for node in graph.running_nodes():
            try:
                results = self._compute(node, [*map(take, node.inputs)])
            except RunError as error:
                raise failure_at(node, error) from error
            for name, data in zip(node.outputs, results, strict=True):
                if name and uses[name]:
                    values[name] = data
                    visit(name, data)
        results_by_name = {name: take(name) for name in wanted}
        self._state = {name: results_by_name[output] for output, name in graph.carried.items()}
        return results_by_name
