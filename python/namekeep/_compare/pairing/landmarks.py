"""Guesses pairs from what outlasts a fault: names, modules' paths and the layers' order."""

from __future__ import annotations

import collections
import math
import re
from collections.abc import Iterator, Mapping

from ..graph import RESHAPES, WRAPPERS, Graph, Node
from ..judging.weight_fit import is_matrix
from ..judging.weights import likeness
from .pairs import Matched, Pair, Pairs, guess
from .survey import Survey

_WEIGHTED = re.compile(r"conv|matmul|gemm|fully_connected|^(add|b)?mm$|attention|lstm|gru", re.I)
_NORM = re.compile(r"batch_?norm", re.I)
_CLAMP = re.compile(r"^(relu6?|clip|clamp|clamp_min|hardtanh)_?$", re.I)
_ARITHMETIC = re.compile(r"^(qlinear)?(add|mul)$", re.I)
_KEEPS_ORDER = RESHAPES | WRAPPERS | {"DynamicQuantizeLinear"}
_ALIKE_WEIGHTS = 0.5


def _weight_of(graph: Graph, node: Node) -> str:
    """Empty unless it is a layer with a matrix or filters."""
    if _WEIGHTED.search(node.op) and node.outputs[0] in graph.varying:
        for name in node.inputs:
            if name not in graph.varying and is_matrix(graph.shapes.get(name, ())):
                return name
    return ""


def _sole_reader(graph: Graph, name: str) -> Node | None:
    readers = [each for each in graph.readers[name] if each.op not in ("Shape", "SHAPE")]
    return readers[0] if len(readers) == 1 and name not in graph.outputs else None


def _may_be_folded(graph: Graph, name: str, reader: Node) -> bool:
    if reader.op in WRAPPERS or reader.op in RESHAPES or _NORM.search(reader.op):
        return True
    if not _ARITHMETIC.match(reader.op):
        return False
    others = [each for each in reader.inputs if each != name]
    producer = graph.producers[name]
    scales_sums = producer.op == "Cast" and not graph.holds_reals(producer.inputs[0])
    has_vector = any(math.prod(graph.shapes.get(each, ())) > 1 for each in others)
    return scales_sums or (has_vector and graph.varying.isdisjoint(others))


def _before_moves(graph: Graph, name: str) -> str:
    """The earliest with the same elements in the same order, of those that may be rows."""
    found = name
    while (node := graph.producers.get(name)) and node.op in _KEEPS_ORDER:
        name = node.inputs[0]
        found = name if graph.may_be_row(name) else found
    return found


def _after_folding(graph: Graph, name: str) -> list[str]:
    """Past the bias and the norm, which another model may have within the layer.

    With each tensor that a gain reads, in case the other has that gain too.
    """
    found = [name]
    while (reader := _sole_reader(graph, name)) and _may_be_folded(graph, name, reader):
        is_gain = reader.op.lower().endswith("mul") and len(graph.varying & {*reader.inputs}) == 1
        name = reader.outputs[0]
        if graph.may_be_row(name):
            found = [*found, name] if is_gain else [*found[:-1], name]
    return found


def _clamped_alike(first: Survey, ours: str, second: Survey, theirs: str) -> Matched:
    def moved(survey: Survey, name: str, other: Survey, partner: str) -> str:
        reader = _sole_reader(survey.graph, survey.graph.forms[name][-1])
        is_clamped = other.is_clamped(other.graph.forms[partner][-1])
        return reader.outputs[0] if reader and _CLAMP.match(reader.op) and is_clamped else name

    return guess(moved(first, ours, second, theirs), moved(second, theirs, first, ours))


def _weighted_depths(graph: Graph) -> dict[str, int]:
    """For each tensor, the most weighted layers on any way to it."""
    depths: dict[str, int] = collections.defaultdict(int)
    for node in graph.nodes:
        depth = max((depths[name] for name in node.inputs), default=0)
        depths.update(
            dict.fromkeys(filter(None, node.outputs), depth + bool(_weight_of(graph, node)))
        )
    return depths


def _layers(survey: Survey) -> dict[tuple[int, int], list[Node]]:
    """The weighted ones, by their depth and the size of their result."""
    depths, found = _weighted_depths(survey.graph), collections.defaultdict(list)
    for node in survey.graph.nodes:
        if _weight_of(survey.graph, node):
            found[depths[node.outputs[0]], survey.size_of(node.outputs[0])].append(node)
    return found


def by_weighted_layers(first: Survey, second: Survey) -> Iterator[Matched]:
    a, b, all_theirs = first.graph, second.graph, _layers(second)
    for key, ours in _layers(first).items():
        theirs, found = all_theirs[key], {}
        if len(ours) != len(theirs):
            continue
        # Siblings, such as a query and a key, go by their weights before their order.
        for node in ours if len(ours) > 1 else []:
            scores = [likeness(a, _weight_of(a, node), b, _weight_of(b, n)) for n in theirs]
            if max(scores) > _ALIKE_WEIGHTS:
                found[node] = theirs.pop(scores.index(max(scores)))
        found.update(zip([node for node in ours if node not in found], theirs, strict=True))
        for node, partner in found.items():
            ends = _after_folding(a, node.outputs[0]), _after_folding(b, partner.outputs[0])
            stops = list(zip(*ends, strict=False)) if len(ends[0]) == len(ends[1]) else []
            for x, y in stops or [(ends[0][-1], ends[1][-1])]:
                yield _clamped_alike(first, x, second, y)
            operands = [
                [name for name in each.inputs if name in graph.varying]
                for graph, each in ((a, node), (b, partner))
            ]
            yield guess(_before_moves(a, operands[0][0]), _before_moves(b, operands[1][0]))


def _results_of_modules(survey: Survey) -> dict[tuple[str, int], list[str]]:
    """The tensors that leave a module, by its path and their size."""
    graph, found = survey.graph, collections.defaultdict(list)
    for name, node in graph.producers.items():
        path = graph.paths.get(name)
        if path and name in graph.shapes and graph.may_be_row(name) and node.op not in WRAPPERS:
            readers = graph.readers[graph.forms[name][-1]]
            paths = (graph.paths.get(each.outputs[0], "") for each in readers if each.outputs)
            if not readers or not all(f"{each}.".startswith(f"{path}.") for each in paths):
                found[path, survey.size_of(name)].append(name)
    return found


def by_module_paths(first: Survey, second: Survey) -> Iterator[Matched]:
    all_theirs = _results_of_modules(second)
    for key, all_ours in _results_of_modules(first).items():
        for ours, theirs in zip(all_ours, all_theirs[key], strict=False):
            norm, other = (
                _sole_reader(graph, graph.forms[name][-1])
                for graph, name in ((first.graph, ours), (second.graph, theirs))
            )
            # A convolution keeps its own name when it takes in the norm after it.
            is_folded = norm and _NORM.search(norm.op) and not (other and _NORM.search(other.op))
            name = norm.outputs[0] if norm and is_folded else ours
            yield _clamped_alike(first, name, second, theirs)


def by_operands(first: Survey, second: Survey, pairs: Pairs) -> Iterator[Matched]:
    """The results of nodes that join the same paired tensors, whatever they do with them."""

    def joined(graph: Graph, node: Node, taken: Mapping[str, Pair]) -> frozenset[Pair | None]:
        def pair_of(name: str) -> Pair | None:
            while name not in taken and (n := graph.producers.get(name)) and n.op in _KEEPS_ORDER:
                name = n.inputs[0]
            return taken.get(name)

        return frozenset(pair_of(name) for name in node.inputs if name in graph.varying)

    def joins(graph: Graph, taken: Mapping[str, Pair]) -> dict[frozenset[Pair | None], list[str]]:
        found = collections.defaultdict(list)
        for node in graph.nodes:
            if len(key := joined(graph, node, taken)) > 1 and None not in key and node.outputs:
                found[key].append(node.outputs[0])
        return found

    all_theirs = joins(second.graph, pairs.by_second)
    for key, ours in joins(first.graph, pairs.by_first).items():
        if len(ours) == len(theirs := all_theirs[key]) == 1:
            yield _clamped_alike(first, ours[0], second, theirs[0])


def by_names(first: Graph, second: Graph) -> Iterator[Matched]:
    return (guess(name, name) for name in first.producers if name in second.producers)


def corrected(first: Graph, second: Graph, matched: list[Matched]) -> Iterator[Matched]:
    """The matcher takes the models to compute the same, so a fault may have misled it."""
    partners = {each.first: each.second for each in matched if not each.is_guess}
    depths = _weighted_depths(first), _weighted_depths(second)
    is_as_deep = max(depths[0].values(), default=0) == max(depths[1].values(), default=0)
    for each in matched:
        reader = _sole_reader(first, each.first)
        # Two layers may have each other's weights.
        if each.first != each.second and partners.get(each.second) == each.first:
            yield guess(each.first, each.first)
        elif is_as_deep and depths[0][each.first] != depths[1][each.second]:
            continue
        elif reader and _CLAMP.match(reader.op) and reader.outputs[0] not in partners:
            theirs = _sole_reader(second, second.forms.get(each.second, [""])[-1])
            is_lost = not theirs or sum(map(bool, theirs.inputs)) > 1
            yield each._replace(first=reader.outputs[0], evidence="guess") if is_lost else each
        else:
            yield each
