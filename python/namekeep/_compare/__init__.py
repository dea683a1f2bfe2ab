"""Runs two models, and finds where they part.

The runtimes live in another process, which `worker` leads, so that a crash ends in a message.
"""

from __future__ import annotations

import math
import operator
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from .._arguments import Path, path_bytes
from .._comparison import Comparison
from .._model import Model, Source
from .._results import Error, warn_of

if TYPE_CHECKING:
    import torch

DEFAULT_TOLERANCE = 1e-4
DEFAULT_MIN_SNR = 20.0

Sample = Path | Mapping[str, Any] | tuple[Any, ...]


def compare(
    first: Model | Source | torch.nn.Module | torch.onnx.ONNXProgram,
    second: Model | Source | torch.onnx.ONNXProgram,
    *,
    inputs: Sample | Iterable[Sample] | None = None,
    sizes: Mapping[str, int] | None = None,
    shapes: Mapping[str, Sequence[int]] | None = None,
    seed: int = 0,
    tolerance: float = DEFAULT_TOLERANCE,
    min_snr: float = DEFAULT_MIN_SNR,
    signature: str | None = None,
    html: Path | None = None,
    progress: Callable[[str], object] | None = None,
) -> Comparison:
    """Runs two models on the same inputs, and compares them layer by layer and from end to end.

    It needs `pip install 'namekeep[compare]'`, and raises `Error` if it cannot compare.

    Args:
        first: The reference, whose names the result has: ONNX, TFLite or a PyTorch module.
        second: A model that was made from it: exported, optimised, quantised or converted.
        inputs: Arrays for `first`: by their names, as a tuple in their order, or in a .npz file.
            A list of those gives many samples. The rest are random, but a module needs all.
        sizes: For symbolic dimensions, as in `{"batch": 2}`.
        shapes: For whole inputs, as in `{"image": [1, 3, 224, 224]}`.
        seed: Of the random inputs.
        tolerance: The error that a layer may add apart from rounding, as a share of its largest
            value.
        min_snr: What each output must reach, in decibels, where the models round differently.
        signature: The only TFLite signature to compare.
        html: Where to save the result as one web page.
        progress: Is told of each step, in words.
    """
    import pathlib
    import tempfile

    from .process import Job, ModelFile, is_instance, mapped, run_in_worker

    if not 0 <= tolerance < math.inf or operator.index(seed) < 0:
        raise Error("the tolerance and the seed must be numbers from 0")
    if math.isnan(min_snr):
        raise Error("the least SNR must be a number")
    samples = _samples_of(inputs)
    if html is not None and any(_are_one_file(html, each) for each in samples):
        raise Error(f"{os.fspath(html)}: writing the page here would overwrite the inputs")
    with tempfile.TemporaryDirectory() as scratch:
        if is_instance(first, "torch.nn", "Module"):
            from .runtimes.torch_trace import save_calls

            save_calls(first, samples, path := f"{scratch}/calls.pt")
            ours, samples = ModelFile(path, "the module", is_trace=True), []
        else:
            ours = ModelFile.of(first, pathlib.Path(scratch, "first"))
        theirs = ModelFile.of(second, pathlib.Path(scratch, "second"))
        job = Job(
            ours,
            theirs,
            [_for_worker(each, f"{scratch}/inputs {n}") for n, each in enumerate(samples)],
            {name: operator.index(size) for name, size in (sizes or {}).items()},
            {name: [*map(operator.index, shape)] for name, shape in (shapes or {}).items()},
            seed,
            tolerance,
            min_snr,
            signature,
        )
        result = run_in_worker(job, progress or (lambda _step: None))
        if html is not None:
            reference = shown = second if isinstance(second, Model) else mapped(theirs.path)
            if not ours.is_trace:
                reference = first if isinstance(first, Model) else mapped(ours.path)
            _save_page(reference, shown, as_json(result, is_module=ours.is_trace), html)
    warn_of(result.diagnostics)
    return result


def _samples_of(inputs: Sample | Iterable[Sample] | None) -> list[Any]:
    if inputs is None or isinstance(inputs, str | os.PathLike | Mapping | tuple):
        return [] if inputs is None else [inputs]
    samples = [(inputs,)] if hasattr(inputs, "shape") else list(inputs)
    if not samples:
        raise Error("`inputs` holds no sample")
    for each in samples:
        if not isinstance(each, str | os.PathLike | Mapping | tuple):
            raise TypeError(f"a sample is a mapping, a tuple or a path, not {type(each).__name__}")
    return samples


def _for_worker(sample: Sample, spare_path: str) -> str | dict[str | int, object]:
    import pathlib

    if isinstance(sample, str | os.PathLike):
        if not (path := pathlib.Path(sample)).is_fifo():
            return os.fspath(sample)
        pathlib.Path(spare_path).write_bytes(path.read_bytes())
        return spare_path
    items = enumerate(sample) if isinstance(sample, tuple) else sample.items()
    return {key: each.detach().cpu() if hasattr(each, "detach") else each for key, each in items}


def _save_page(first: Model, second: Model, report: str, path: Path) -> None:
    with first._handle.beside(second._handle) as other, first._handle.using() as own:
        own.save_page(other, report, path_bytes(path))


def as_json(comparison: Comparison, **more: object) -> str:
    import dataclasses
    import json

    fields = dataclasses.asdict(comparison)
    fields["snr_db"] = comparison.snr_db if math.isfinite(comparison.snr_db) else None
    return json.dumps(
        {"agrees": comparison.agrees, "summary": comparison.summary, **fields, **more}
    )


def _are_one_file(first: Path, second: object) -> bool:
    import pathlib

    if not isinstance(second, str | os.PathLike):
        return False
    paths = pathlib.Path(first), pathlib.Path(second)
    return all(path.exists() for path in paths) and paths[0].samefile(paths[1])
