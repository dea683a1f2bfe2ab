"""How results show at a prompt and in a notebook."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable, Sequence
from typing import Any

_SHOWN_ROWS = 20
_LONGEST_TEXT = 200


def visible(text: str) -> str:
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)


def html_of(text: object) -> str:
    import html

    return html.escape(visible(f"{text:.4g}" if isinstance(text, float) else str(text)))


def html_table(items: Sequence[Any], columns: Iterable[str] = ()) -> str:
    """Of the first few, with those of their attributes; by default their fields."""
    if not items:
        return ""
    if not dataclasses.is_dataclass(items[0]):
        keys, rows = [], [[each] for each in items[:_SHOWN_ROWS]]
    else:
        keys = list(columns) or [each.name for each in dataclasses.fields(items[0])]
        rows = [[_cell(getattr(each, key)) for key in keys] for each in items[:_SHOWN_ROWS]]
    head = "".join(f"<th>{html_of(key)}</th>" for key in keys)
    body = "".join(f"<tr>{''.join(f'<td>{html_of(c)}</td>' for c in row)}</tr>" for row in rows)
    more = f"<p>and {len(items) - len(rows)} more</p>" if len(items) > len(rows) else ""
    return f"<table><tr>{head}</tr>{body}</table>{more}"


def _cell(value: object) -> object:
    if isinstance(value, list | tuple) and any(map(dataclasses.is_dataclass, value)):
        return "; ".join(map(str, value[:_SHOWN_ROWS]))
    return "" if value is None else value


class Summarised:
    """For a dataclass with `repr=False`: its lists show as counts, and in a notebook as tables."""

    def _shown_fields(self: Any) -> dict[str, Any]:
        return {f.name: getattr(self, f.name) for f in dataclasses.fields(self) if f.repr}

    def __repr__(self) -> str:
        shown = (
            f"{len(value)} {key}"
            if isinstance(value, list)
            else f"{key}={value!r:.{_LONGEST_TEXT}}"
            for key, value in self._shown_fields().items()
        )
        return f"<{type(self).__name__}: {', '.join(shown)}>"

    def _repr_html_(self) -> str:
        lists = {k: v for k, v in self._shown_fields().items() if isinstance(v, list) and v}
        tables = "".join(f"<p><b>{key}</b></p>{html_table(items)}" for key, items in lists.items())
        return f"<p>{html_of(repr(self)[1:-1])}</p>{tables}"
