"""Runs two models, and finds where they part.

The runtimes live in another process, which `worker` leads, so that a crash ends in a message.
"""

from __future__ import annotations

import math
import operator
import os
from collections.abc import Callable, Mapping, Sequence

from .._arguments import Path, path_bytes
from .._model import Model, Source, as_model
from .._results import Comparison, Error, warn_of

DEFAULT_TOLERANCE = 1e-4


def compare(
    first: Model | Source,
    second: Model | Source,
    *,
    inputs: Path | Mapping[str, object] | None = None,
    sizes: Mapping[str, int] | None = None,
    shapes: Mapping[str, Sequence[int]] | None = None,
    seed: int = 0,
    tolerance: float = DEFAULT_TOLERANCE,
    html: Path | None = None,
    progress: Callable[[str], object] | None = None,
) -> Comparison:
    """Runs two ONNX or TFLite models on the same inputs, and compares them tensor by tensor.

    It needs `pip install 'namekeep[compare]'`, and raises `Error` if it cannot compare.

    Args:
        first: The reference, whose names the result has.
        second: A model that was made from it: renamed, optimised, quantised or converted.
        inputs: Arrays by the names of `first`'s inputs, or a .npz file. The rest are random.
        sizes: For symbolic dimensions, as in `{"batch": 2}`.
        shapes: For whole inputs, as in `{"image": [1, 3, 224, 224]}`.
        seed: Of the random inputs.
        tolerance: The error that a layer may add, as a share of its largest value. Rounding to
            integers or to half precision is allowed for on top of that.
        html: Where to save the result as one web page.
        progress: Is told of each step, in words.
    """
    from .process import Job, ModelFile, run_in_worker

    if not 0 <= tolerance < math.inf or operator.index(seed) < 0:
        raise Error("the tolerance and the seed must be numbers from 0")
    models = as_model(first), as_model(second)
    if html is not None and isinstance(inputs, str | os.PathLike) and _are_one_file(html, inputs):
        raise Error(f"{os.fspath(html)}: writing the page here would overwrite the inputs")
    with ModelFile.of(first, models[0]) as ours, ModelFile.of(second, models[1]) as theirs:
        job = Job(
            ours,
            theirs,
            os.fspath(inputs) if isinstance(inputs, str | os.PathLike) else dict(inputs or {}),
            {name: operator.index(size) for name, size in (sizes or {}).items()},
            {name: [*map(operator.index, shape)] for name, shape in (shapes or {}).items()},
            seed,
            tolerance,
        )
        result = run_in_worker(job, progress or (lambda _step: None))
    if html is not None:
        with models[0]._handle.beside(models[1]._handle) as other, models[0]._handle.using() as own:
            own.save_page(other, as_json(result), path_bytes(html))
    warn_of(result.diagnostics)
    return result


def as_json(comparison: Comparison) -> str:
    import dataclasses
    import json

    return json.dumps({"agrees": comparison.agrees, **dataclasses.asdict(comparison)})


def _are_one_file(first: Path, second: Path) -> bool:
    import pathlib

    paths = pathlib.Path(first), pathlib.Path(second)
    return all(path.exists() for path in paths) and paths[0].samefile(paths[1])
