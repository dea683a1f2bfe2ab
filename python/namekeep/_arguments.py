"""Turns Python's arguments into the library's settings."""

import operator
import os
from collections.abc import Iterable, KeysView, Mapping, Sequence, Set

from ._results import Error
from ._wording import as_key, option_types

Path = str | os.PathLike[str]
Settings = list[tuple[str, list[str | bytes]]]
Positions = Mapping[int, str] | Sequence[str]


def path_bytes(path: Path) -> bytes:
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"a path is a str or a pathlib.Path, not {type(path).__name__}")
    encoded = os.fsencode(path)
    if not encoded or b"\0" in encoded:
        raise Error(f"{os.fspath(path)!r} is no path")
    # To the library it would mean standard input or output.
    return b"./-" if encoded == b"-" else encoded


def paths_bytes(paths: Path | Iterable[Path]) -> list[bytes]:
    return [
        path_bytes(each) for each in ([paths] if isinstance(paths, str | os.PathLike) else paths)
    ]


def name_bytes(name: object, what: str) -> bytes:
    if not isinstance(name, str):
        raise TypeError(f"{what} takes a str, not {type(name).__name__}")
    return name.encode(errors="surrogateescape")


def settings(**options: object) -> Settings:
    """None leaves an option out. A collection repeats it, with a pair for one of two words."""
    made: Settings = []
    for name, value in options.items():
        key = as_key(name)
        if value is None:
            continue
        option_type = option_types().get(key)
        if option_type == "path":
            made.append((key, [path_bytes(value)]))  # type: ignore[arg-type]  # It checks the type.
        elif option_type == "paths":
            made += [(key, [path]) for path in paths_bytes(value)]  # type: ignore[arg-type]
        elif option_type == "integer":
            made.append((key, [str(operator.index(value))]))  # type: ignore[arg-type]  # So does this.
        elif option_type == "flag":
            made.append((key, [str(value if isinstance(value, str) else bool(value))]))
        elif isinstance(value, str) or not isinstance(value, Iterable):
            made.append((key, [name_bytes(value, name)]))
        else:
            items = list(value.items() if isinstance(value, Mapping) else value)
            # To the library, none would mean all.
            if not items and key in ("kind", "scope"):
                raise Error(f"`{name}` is empty, so nothing could be renamed")
            for item in items:
                words = item if isinstance(item, tuple | list) else [item]
                made.append((key, [name_bytes(word, name) for word in words]))
    return made


def positions(given: Positions | None, what: str) -> list[tuple[int, bytes]]:
    if isinstance(given, str | Set):
        raise TypeError(f"{what} takes a list of names, or a dict from positions to names")
    pairs = list(given.items() if isinstance(given, Mapping) else enumerate(given or ()))
    for position, _ in pairs:
        if not isinstance(position, int) or not 0 <= position < 2**32:
            raise Error(f"`{what}` takes positions, counted from 0, not {position!r}")
    return [(position, name_bytes(name, what)) for position, name in pairs]


def regex_pairs(given: object) -> object:
    """Takes one expression with its replacement, or several."""
    if isinstance(given, Iterable) and not isinstance(given, str | Mapping):
        items = list(given)
        if len(items) == 2 and all(isinstance(item, str) for item in items):
            return [items]
        if all(isinstance(item, tuple | list) and len(item) == 2 for item in items):
            return items
    if given is None or isinstance(given, Mapping):
        return given
    raise TypeError("regex takes (expression, replacement), a list of such pairs, or a dict")


def in_order(names: str | Iterable[str] | None) -> str | Iterable[str] | None:
    if isinstance(names, Set) and not isinstance(names, KeysView):
        raise TypeError("the order of these names counts, so give a list, and not a set")
    return names


def axis_rules(axes: Mapping[str, Mapping[int, int | str | None]] | None) -> list[list[str]]:
    if not isinstance(axes, Mapping | None) or not all(
        isinstance(dims, Mapping) for dims in (axes or {}).values()
    ):
        raise TypeError('axes takes a dict such as {"image": {0: "batch"}}')

    def word(dim: int | str | None) -> str:
        return "?" if dim is None else dim if isinstance(dim, str) else str(operator.index(dim))

    return [
        [name, str(operator.index(axis)), word(dim)]
        for name, dims in (axes or {}).items()
        for axis, dim in dims.items()
    ]


def size_rules(sizes: Mapping[str, int] | None) -> list[str]:
    if not isinstance(sizes, Mapping | None):
        raise TypeError('sizes takes a dict such as {"batch": 1}')
    return [f"{symbol}={operator.index(size)}" for symbol, size in (sizes or {}).items()]
