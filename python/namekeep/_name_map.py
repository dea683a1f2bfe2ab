"""A map in memory."""

from __future__ import annotations

from . import _native
from ._arguments import Path
from ._display import html_table
from ._results import LostName, MapEntry


class NameMap:
    """A model's renames, for `Model.rename(map=...)` and `remap`. `Model.name_map` makes one."""

    def __init__(self, stored: _native.StoredMap) -> None:
        self._stored = stored

    def __repr__(self) -> str:
        return f"<NameMap: {len(self.renames)} renames, {len(self.losses)} losses>"

    def _repr_html_(self) -> str:
        return html_table(self.renames) + html_table(self.losses)

    def __getstate__(self) -> str:
        return self.to_json()

    def __setstate__(self, text: str) -> None:
        self._stored = _native.parse_map(text)

    @property
    def renames(self) -> list[MapEntry]:
        """An entry for each thing whose name changed."""
        return self._stored.renames()

    @property
    def losses(self) -> list[LostName]:
        """An entry for each name that nothing has any longer."""
        return self._stored.losses()

    def to_json(self) -> str:
        """The text of a map file, which `map=` takes by its path."""
        return self._stored.to_json()


def split_map(map: Path | NameMap | None) -> tuple[Path | None, _native.StoredMap | None]:
    return (None, map._stored) if isinstance(map, NameMap) else (map, None)
