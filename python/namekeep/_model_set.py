"""Models that work together."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from . import _native
from ._arguments import Path, path_bytes, paths_bytes, settings
from ._handle import Turns
from ._name_map import NameMap
from ._passes import Passes
from ._results import Report, SaveReport, warn_of


def load_all(paths: Path | Iterable[Path], *, format: str | None = None) -> ModelSet:
    """Reads several models, or all below folders, to rename them together."""
    return ModelSet(_native.load_all(paths_bytes(paths), settings(format=format)))


class ModelSet(Passes[dict[str, Report]]):
    """Models that `load_all` has read. A pass returns a `Report` for each, by its path.

    A rule must match in at least one, and a name that they share gets one new name.
    """

    def __init__(self, native: _native.ModelSet) -> None:
        if not isinstance(native, _native.ModelSet):
            raise TypeError("namekeep.load_all makes a ModelSet")
        self._turns = Turns(native)

    def name_map(self) -> NameMap:
        """One map for them all."""
        with self._turns.using() as models:
            return NameMap(models.map())

    def save(
        self,
        folder: Path | None = None,
        *,
        in_place: bool = False,
        map_out: Path | None = None,
        dry_run: bool = False,
    ) -> dict[str, SaveReport]:
        """Writes all of them, or none: into `folder`, or with `in_place` over their own files."""
        if (folder is None) != bool(in_place):
            raise TypeError("give either a folder or in_place=True")
        target = b"" if folder is None else path_bytes(folder)
        with self._turns.using() as models:
            reports = models.save(target, settings(map_out=map_out), bool(dry_run))
        warn_of([each for report in reports.values() for each in report.diagnostics])
        return reports

    def _edit(
        self, edit: Callable[[_native.Passes[dict[str, Report]]], dict[str, Report]]
    ) -> dict[str, Report]:
        with self._turns.using() as models:
            reports = edit(models)
        warn_of([each for report in reports.values() for each in report.diagnostics])
        return reports

    def _unchanged(self) -> dict[str, Report]:
        with self._turns.using() as models:
            return {path: Report(False, [], []) for path in models.paths()}
