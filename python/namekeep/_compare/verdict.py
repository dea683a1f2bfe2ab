"""Turns the findings into rows and one verdict."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping

from .._comparison import ComparedTensor, Comparison, Verdict
from .distance import Distance
from .findings import Findings
from .graph import WRAPPERS, Graph, Node
from .judging.judge import Tally
from .parts import Parts

# Where nothing is rounded, layers that each agree may add up to this many times the tolerance.
_INHERITED_MARGIN = 100


def _finite(number: float) -> float | None:
    return number if math.isfinite(number) else None


def _figures(distance: Distance) -> tuple[float | None, float | None]:
    if not distance.count:
        return None, None
    return _finite(distance.largest), _finite(distance.snr_db)


def _names_for_quantizers(nodes: list[Node]) -> Iterator[str]:
    for node in nodes:
        if node.name and node.op not in WRAPPERS:
            yield node.name
            if node.op == "Gemm":  # onnxruntime's dynamic quantiser first replaces it.
                yield f"{node.name}_MatMul"


def _row(
    found: Findings, name: str, tally: Tally | None, old_names: list[Mapping[str, str]]
) -> ComparedTensor:
    first, second = found.part.graphs
    head = first.forms.get(name, [name])[0]
    node, title = first.producers.get(head), first.title_of(name)
    pair = tally.layer.pair if tally else None
    other = second.title_of(pair.second) if pair else ""
    why = tally.why if tally else "no output of the second model stands for this one"
    whole, own = (tally.whole, tally.own) if tally else (Distance(), Distance())
    nodes = tally.layer.nodes[0] if tally else []
    return ComparedTensor(
        old_names[0].get(title, title),
        old_names[1].get(other, other),
        first.op_of(head),
        first.shapes.get(name, ()),
        bool(tally and tally.is_rounded),
        not why,
        why,
        *_figures(whole),
        _finite(whole.cosine) if whole.count and whole.noise < math.inf else None,
        *_figures(own),
        node=node.name if node else "",
        module=first.paths.get(head, ""),
        nodes=tuple(_names_for_quantizers(nodes)),
        signature=found.part.signature,
    )


def _merged(parts: list[Findings]) -> dict[tuple[str, str], tuple[Findings, Tally]]:
    """A module has a part for each sample, and these share their rows."""
    merged: dict[tuple[str, str], tuple[Findings, Tally]] = {}
    for found in parts:
        for pair, tally in found.tallies.items():
            kept = merged.setdefault((found.part.signature, pair.first), (found, tally))[1]
            if kept is not tally:
                kept.add(tally)
    return merged


def _shortfall(graph: Graph, tally: Tally, found: Findings) -> str:
    """Empty if an output is near enough from end to end."""
    assert tally.layer.pair is not None
    name, job, whole = graph.title_of(tally.layer.pair.first), found.part.job, tally.whole
    if tally.is_excused:
        return ""
    if tally.other_shape:
        return f'at the output "{name}", {tally.other_shape}'
    if whole.largest == math.inf:
        return f'at the output "{name}", only one of the two has NaN or an infinity'
    is_rounded = any(each.is_rounded for each in found.tallies.values())
    if is_rounded and whole.snr_db < job.min_snr:
        return f'the output "{name}" has an SNR of {whole.snr_db:.1f} dB, below {job.min_snr:g}'
    if not is_rounded and whole.largest > (limit := _INHERITED_MARGIN * job.tolerance * whole.peak):
        return f'the output "{name}" is off by {whole.largest:.3g}, and {limit:.3g} is allowed'
    return ""


def _reasons(
    rows: list[ComparedTensor], outputs: list[tuple[Findings, Tally]], gaps: list[str]
) -> Iterator[tuple[Verdict, str]]:
    """The weightiest first."""
    for row in rows:
        if not row.agrees:
            yield "differ", f'first divergence: "{row.name}" ({row.op}): {row.why}'
    for found, tally in outputs:
        if why := _shortfall(found.part.graphs[0], tally, found):
            why += ", though no layer is at fault"
            if found.are_given:
                yield "differ", why
            gaps = [*gaps, f"{why}; random inputs cannot tell, so give real ones"]
    yield from (("inconclusive", each) for each in gaps)
    yield "agree", ""


def conclude(whole: Parts, parts: list[Findings]) -> Comparison:
    rows, outputs, old_names = [], [], whole.old_names
    gaps = whole.gaps + [gap for each in parts for gap in each.gaps]
    remarks = whole.remarks + [remark for each in parts for remark in each.remarks]
    for (_, name), (found, tally) in _merged(parts).items():
        first = found.part.graphs[0]
        is_output = bool(tally.layer.pair and tally.layer.pair.is_output)
        if is_output:
            outputs.append((found, tally))
        if is_output or tally.why or first.forms[name][0] in first.producers:
            rows.append(_row(found, name, tally, old_names))
    distinct = {each.part.signature: each for each in parts}.values()
    rows += [
        _row(found, name, None, old_names) for found in distinct for name in found.lost_outputs
    ]
    verdict, why = next(_reasons(rows, outputs, gaps))
    ratios = [-math.inf if tally.other_shape else tally.whole.snr_db for _, tally in outputs]
    return Comparison(
        first_divergence=next((row.name for row in rows if not row.agrees), None),
        tensors=rows,
        unpaired=sum(each.unpaired for each in distinct),
        diagnostics=list(dict.fromkeys(remarks)),
        verdict=verdict,
        why=why,
        snr_db=min(ratios),
        samples=sum(each.sample_count for each in parts) // len(distinct),
    )
