"""Work on files that needs no `Model` of the caller's."""

import operator
import os
from collections.abc import Iterable
from typing import Literal

from . import _native
from ._arguments import Path, path_bytes, settings
from ._model import Model, NameMap, Source, as_model, split_map
from ._results import CheckSummary, Diff, Error, RemapReport, warn_of


def check_files(
    paths: Path | Iterable[Path],
    *,
    profile: str | None = None,
    max_length: int | None = None,
    format: str | None = None,
    jobs: int | None = None,
) -> CheckSummary:
    """As `Model.check`, for files and for all models below folders, `jobs` at a time.

    A model that cannot be read raises nothing: its result has an `error`.
    """
    if jobs is not None and operator.index(jobs) < 1:
        raise Error(f"`jobs` takes a number from 1, not {jobs}")
    listed = [paths] if isinstance(paths, str | os.PathLike) else paths
    return _native.check_files(
        [path_bytes(path) for path in listed],
        settings(format=format),
        settings(profile=profile, max_length=max_length),
        jobs or 0,
    )


def diff(
    first: Model | Source,
    second: Model | Source,
    *,
    format: str | None = None,
    map_out: Path | None = None,
) -> Diff:
    """Compares two models by their structure.

    Args:
        format: As for `load`.
        map_out: Where to save the map from the first's names to the second's, if only names differ.
    """
    if map_out is None:
        return as_model(first, format).diff(as_model(second, format))
    if isinstance(first, Model):
        raise TypeError("with `map_out`, give the first model as a path, bytes or a ModelProto")
    with (
        as_model(first, format)._handle.using() as old,
        as_model(second, format)._handle.using() as new,
    ):
        report = old.diff_and_save_map(new, settings(map_out=map_out))
    warn_of(report.diagnostics)
    return report


def remap(
    path: Path,
    output: Path | None = None,
    *,
    map: Path | NameMap,
    reverse: bool = False,
    kind: Literal["value", "node"] | None = None,
    format: str | None = None,
    only_if_changed: bool = False,
) -> RemapReport:
    """Carries a side file, such as a calibration table, through a map. Only its names change.

    Args:
        output: Where the new file goes; may be `path`. Without it, see the result's `data`.
        map: A `NameMap`, or the path of a map.
        reverse: Follow the map from the new names back to the old.
        kind: What a plain list holds, where its names do not tell.
        format: "tensorrt", "aimet", "onnxruntime" or "list". By default the content decides.
        only_if_changed: Write nothing unless a name changes.
    """
    map_path, stored = split_map(map)
    options = settings(map=map_path, reverse=reverse, kind=kind, format=format)
    target = b"" if output is None else path_bytes(output)
    report = _native.remap(path_bytes(path), target, options, stored, bool(only_if_changed))
    warn_of(report.diagnostics)
    return report
