"""Work on files that needs no `Model` of the caller's."""

import operator
from collections.abc import Iterable
from typing import Literal

from . import _native
from ._arguments import Path, path_bytes, paths_bytes, settings
from ._model import Model, Source, as_model
from ._name_map import NameMap, split_map
from ._results import CheckSummary, Diff, Error, RemapReport, warn_of


def check_files(
    paths: Path | Iterable[Path],
    *,
    profile: str | None = None,
    max_length: int | None = None,
    ignore: str | Iterable[str] | None = None,
    format: str | None = None,
    jobs: int | None = None,
) -> CheckSummary:
    """As `Model.check`, for files and for all models below folders, `jobs` at a time.

    A model that cannot be read raises nothing: its result has an `error`.
    """
    if jobs is not None and operator.index(jobs) < 1:
        raise Error(f"`jobs` takes a number from 1, not {jobs}")
    return _native.check_files(
        paths_bytes(paths),
        settings(format=format),
        settings(profile=profile, max_length=max_length, ignore=ignore),
        jobs or 0,
    )


def diff(
    first: Model | Source,
    second: Model | Source,
    *,
    format: str | None = None,
    interface: bool = False,
    map_out: Path | None = None,
    html: Path | None = None,
) -> Diff:
    """Compares two models by their structure.

    Args:
        format: As for `load`.
        interface: Compare only the names, order, types and shapes of inputs and outputs.
        html: Where to save the differences as one web page.
        map_out: Where to save the map from the first's names to the second's, if only names differ.
    """
    if map_out is None and html is None:
        return as_model(first, format).diff(as_model(second, format), interface=interface)
    if isinstance(first, Model):
        raise TypeError(
            "with `map_out` or `html`, give the first model as a path, bytes or a ModelProto"
        )
    with (
        as_model(first, format)._handle.using() as old,
        as_model(second, format)._handle.using() as new,
    ):
        report = old.diff_and_save(
            new, settings(interface=bool(interface), html=html), settings(map_out=map_out)
        )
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
    key: str | Iterable[str] | None = None,
    carry: str | Iterable[str] | None = None,
    leave: str | Iterable[str] | None = None,
    strict: bool = False,
    only_if_changed: bool = False,
) -> RemapReport:
    """Carries a side file, such as a calibration table, through a map. Only its names change.

    Args:
        output: Where the new file goes; may be `path`. Without it, see the result's `data`.
        map: A `NameMap`, or the path of a map.
        reverse: Follow the map from the new names back to the old.
        kind: What a plain list holds, where its names do not tell.
        format: "tensorrt", "aimet", "onnxruntime", "list", "triton", "genai", "json" or "yaml".
            By default the content decides.
        key: Where the names stand in a JSON or YAML configuration, such as "quantize.exclude"; or
            which model of Triton's or GenAI's is meant.
        carry: Places in a configuration at which a renamed name follows the map too: a path with
            dots, any keys in it, or "*". A renamed name at any other place raises `Error`.
        leave: Places at which it stays as it is.
        strict: Refuse if an entry cannot be placed.
        only_if_changed: Write nothing unless a name changes.
    """
    map_path, stored = split_map(map)
    options = settings(
        map=map_path,
        reverse=reverse,
        kind=kind,
        format=format,
        key=key,
        carry=carry,
        leave=leave,
        strict=strict,
    )
    target = b"" if output is None else path_bytes(output)
    report = _native.remap(path_bytes(path), target, options, stored, bool(only_if_changed))
    warn_of(report.diagnostics)
    return report
