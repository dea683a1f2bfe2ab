"""Chooses the dynamic sizes of the inputs."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Mapping

from ..graph import Graph, Shape

# For a size other than the first, tried in turn until the model runs.
_FREE_SIZES = (16, 64, 224, 1, 256)
_BROADCASTING = {"Add", "And", "Div", "Equal", "Greater", "Less", "Max", "Min", "Mul", "Or"}
_BROADCASTING |= {"Sub", "Where"}


def _terms(size: str) -> list[tuple[int, list[str]]]:
    """Of a sum of products such as "2*old + seq - 1": each one's sign and factors."""
    parts = re.split(r"\s*([+-])\s*", f"+{size}".replace("+-", "-"))[1:]
    return [
        (-1 if sign == "-" else 1, term.split("*"))
        for sign, term in zip(parts[::2], parts[1::2], strict=True)
    ]


def _symbols_in(size: str) -> set[str]:
    return {each for _, factors in _terms(size) for each in factors if not each.isdecimal()}


def evaluated(size: int | str | None, sizes: Mapping[str, int]) -> int | None:
    if not isinstance(size, str):
        return size
    if size in sizes or not _symbols_in(size) <= sizes.keys():
        return sizes.get(size)
    return sum(
        sign * math.prod(int(each) if each.isdecimal() else sizes[each] for each in factors)
        for sign, factors in _terms(size)
    )


def _equal_sizes(graph: Graph) -> Iterator[tuple[str, int | str]]:
    """Those that a node needs to be equal, as inference gives them."""
    for node in graph.nodes:
        shapes = [shape for name in node.inputs if (shape := graph.inferred.get(name))]
        if node.op == "MatMul" and len(shapes) == 2:
            shapes = [shapes[0][-1:], shapes[1][-2:][:1]]
        elif node.op == "Concat":
            shapes = [[n for i, n in enumerate(s) if i != node.axis % len(s)] for s in shapes]
        elif node.op not in _BROADCASTING:
            continue
        for sizes in zip(*map(reversed, shapes), strict=False):
            known = [each for each in sizes if each not in (None, 1)]
            yield from ((a, b) for a in known for b in known if isinstance(a, str) and b and a != b)


def _formulas(graph: Graph, symbols: set[str]) -> dict[str, int | str]:
    """For the symbols that follow from others."""
    found: dict[str, int | str] = {
        each: each for each in symbols if _symbols_in(each) <= symbols - {each}
    }
    equal = sorted(_equal_sizes(graph), key=lambda each: -len(_terms(str(each[1]))))
    for symbol, size in equal:
        others = _symbols_in(str(size))
        if symbol in symbols - found.keys() - others and others <= symbols - found.keys():
            found[symbol] = size
    return found


def _whole_lengths(shapes: Mapping[str, Shape], leading: set[str]) -> dict[str, int | str]:
    """A fused attention shows no formula for its mask, which spans the past and the new tokens."""
    masks = {shape[-1] for name, shape in shapes.items() if "mask" in name.lower() and shape}
    others = {n for name, shape in shapes.items() if "mask" not in name.lower() for n in shape}
    lengths = sorted(each for each in others - leading if isinstance(each, str))
    return {n: " + ".join(lengths) for n in masks - others if isinstance(n, str) and lengths}


class SizeChooser:
    def __init__(self, graph: Graph, shapes: Mapping[str, Shape]) -> None:
        self._symbols = {n for shape in shapes.values() for n in shape if isinstance(n, str)}
        self._leading = {each[0] for each in shapes.values() if each and isinstance(each[0], str)}
        inferred = _formulas(graph, self._symbols)
        self._formulas = [inferred | _whole_lengths(shapes, self._leading), inferred, {}]

    def choices(self, given: Mapping[str, int]) -> Iterator[tuple[dict[str, int], int]]:
        """A size for each symbol, and one for unnamed axes; the likeliest first."""
        for free_size in _FREE_SIZES:
            for formulas in self._formulas:
                free = self._symbols - formulas.keys()
                sizes = {each: 1 if each in self._leading else free_size for each in free}
                sizes |= given
                for symbol, formula in [*formulas.items()] * 2:
                    if symbol not in sizes and (size := evaluated(formula, sizes)) is not None:
                        sizes[symbol] = max(size, 0)
                yield dict.fromkeys(self._symbols, free_size) | sizes, free_size
