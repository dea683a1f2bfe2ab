"""What `compare` returns."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Literal

from ._display import html_of, html_table, visible
from ._results import Diagnostic

Verdict = Literal["agree", "differ", "inconclusive"]


@dataclass(frozen=True)
class ComparedTensor:
    """A tensor of the first model, by its `name` and `op`, against the second model's `other`.

    `max_error`, `snr_db` and `cosine` are of both whole models' runs. The `own_` figures are of the
    layer alone, fed the first model's values. A figure is None where it would not be finite, as is
    the signal-to-noise ratio of equal tensors. `why` is empty unless the layer is at fault.

    `node` computes the tensor in the PyTorch module of the path `module`, and `nodes` are all
    those of its layer, as onnxruntime's quantisers call them.
    `signature` is empty unless there were several.
    """

    name: str
    other: str
    op: str
    shape: tuple[int, ...]
    quantized: bool
    agrees: bool
    why: str
    max_error: float | None
    snr_db: float | None
    cosine: float | None
    own_max_error: float | None
    own_snr_db: float | None
    node: str
    module: str
    nodes: tuple[str, ...]
    signature: str


@dataclass(frozen=True, repr=False)
class Comparison:
    """What `compare` found; true if it `agrees`. `tensors` are in the first model's order.

    `why` gives the reason for any other verdict. `first_divergence` is None if no layer is at
    fault. `snr_db` is that of the worst output, and infinite if all are exact.
    """

    first_divergence: str | None
    tensors: list[ComparedTensor]
    unpaired: int
    diagnostics: list[Diagnostic]
    verdict: Verdict
    why: str
    snr_db: float
    samples: int

    @property
    def agrees(self) -> bool:
        """Whether the verdict is "agree"."""
        return self.verdict == "agree"

    def __bool__(self) -> bool:
        return self.agrees

    @property
    def summary(self) -> str:
        """The verdict, the outputs' SNR and how much was paired, in one line."""
        outputs = {math.inf: "exact", -math.inf: "not comparable"}.get(self.snr_db)
        paired = sum(bool(row.other) for row in self.tensors)
        return (
            f"{self.verdict}: outputs {outputs or f'at {self.snr_db:.1f} dB'}, "
            f"{paired} of {len(self.tensors) + self.unpaired} tensors paired, "
            f"{self.samples} sample{'s' * (self.samples != 1)}"
        )

    def ranked(self, count: int | None = None) -> list[ComparedTensor]:
        """The layers that add noise, or `count` of them, with the lowest own SNR first."""
        noisy = [row for row in self.tensors if row.own_max_error != 0 and row.other]
        noisy = [row for row in noisy if row.own_snr_db is not None or not row.agrees]
        return sorted(noisy, key=lambda r: -math.inf if r.own_snr_db is None else r.own_snr_db)[
            :count
        ]

    def nodes_to_exclude(self, count: int) -> list[str]:
        """The nodes of the `count` worst layers, for onnxruntime's quantisers."""
        return list(dict.fromkeys(node for row in self.ranked(count) for node in row.nodes))

    def __repr__(self) -> str:
        return visible(f"<Comparison: {self.summary}{self.why and '; '}{self.why}>")

    def _repr_html_(self) -> str:
        rows = sorted(self.ranked(), key=lambda row: row.agrees)
        columns = "name", "op", "node", "module", "snr_db", "own_snr_db", "why"
        headline = f"<p><b>{html_of(self.summary)}</b><br>{html_of(self.why)}</p>"
        return headline + html_table(rows, columns) + html_table(self.diagnostics, ["message"])
