"""What a caller of the two models would notice, beyond the figures of each pair."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from .._results import ComparedTensor, Diagnostic
from .graph import Array
from .pairs import Pair, Pairer, Run


def has_nan(data: Array | None) -> bool:
    return data is not None and data.dtype.kind == "f" and bool(np.isnan(data).any())


def lost_outputs(first: Run, second: Run, pairer: Pairer) -> list[ComparedTensor]:
    return [
        ComparedTensor(
            name=name,
            other="",
            op=first.graph.producers[name].op,
            shape=first.values[name].shape,
            quantized=False,
            agrees=False,
            why="nothing in the second model stands for this output",
            max_error=None,
            snr_db=None,
            cosine=None,
            own_max_error=None,
            own_snr_db=None,
        )
        for name in first.graph.outputs_beside(second.graph)
        if name in first.graph.producers and first.is_comparable(name) and not pairer.has(name)
    ]


def remarks_on(first: Run, second: Run, pairs: list[Pair]) -> Iterator[Diagnostic]:
    def warning(code: str, name: str, text: str) -> Diagnostic:
        return Diagnostic("warning", code, name, f'"{name}" {text}', (), "")

    partners = {pair.name: pair.second for pair in pairs}
    inputs = [[each.name for each in run.graph.inputs] for run in (first, second)]
    outputs = [second.as_integers(n) if n in second.values else n for n in second.graph.outputs]
    for noun, ours, theirs in (
        ("input", inputs[0], [inputs[1]]),
        ("output", first.graph.outputs, [second.graph.outputs, outputs]),
    ):
        for place, name in enumerate(ours):
            if (partner := partners.get(name)) is None:
                continue
            places = [each.index(partner) for each in theirs if partner in each]
            if not places:
                yield warning("other-place", name, f'goes with "{partner}", which is no {noun}')
            elif partner != name and place not in places:
                text = f'is {noun} {place}, but goes with "{partner}", which is {noun} {places[0]}'
                yield warning("other-place", name, text)
    for name in first.graph.outputs:
        if not first.is_comparable(name):
            yield warning("not-compared", name, "is no array of numbers that the model computes")
        elif has_nan(first.values[name]):
            yield warning("not-finite", name, "has NaN on these inputs, which was not compared")
