"""Holds the types that namekeep lists against the tensors of a run."""

import json
import re

import numpy as np
from trials import call

_WORD = re.compile(r"[A-Za-z_]\w*")
_ONNX_NAMES = {
    "float4e2m1fn": "float4e2m1",
    "float6e2m3fn": "float6e2m3",
    "float6e3m2fn": "float6e3m2",
    "float8e8m0fnu": "float8e8m0",
}


def listing(namekeep, path, *options):
    """The main graph's values, by name. Names that stand twice are left out."""
    listed = call(namekeep, "list", path, "--json", *options)
    if listed.returncode:
        raise RuntimeError(listed.stderr)
    rows = {}
    for row in json.loads(listed.stdout)["names"]:
        if row["scope"] == "main" and row["kind"] in ("input", "output", "value"):
            other = rows.setdefault(row["name"], row)
            if other is not row and "output" not in (row["kind"], other and other["kind"]):
                rows[row["name"]] = None
    return {name: row for name, row in rows.items() if row}


def element_of(data):
    if data.dtype.kind in "OUS":
        return "string"
    name = data.dtype.name.replace("_", "")
    return _ONNX_NAMES.get(name, name)


def symbols_in(rows, values):
    """What each symbol of an input is in this run."""
    return {
        size: actual
        for name, row in rows.items()
        if row["kind"] == "input" and isinstance(values.get(name), np.ndarray)
        for size, actual in zip(row["shape"] or (), values[name].shape, strict=False)
        if isinstance(size, str) and size != "?"
    }


def value_of(size, symbols):
    """None for a size that makes no claim."""
    if not isinstance(size, str) or size in symbols:
        return symbols.get(size, size)
    if not re.fullmatch(r"[\w +*-]+", size) or not set(_WORD.findall(size)) <= set(symbols):
        return None
    return eval(size, {"__builtins__": {}}, symbols)


def _claim_of(row):
    """The element type and the shape of the tensor, or of each that it holds."""
    inner = re.fullmatch(r"(?:optional<|sequence<)+([\w?]+)(?:\[(.*)\])?>+", row["type"])
    if not inner:
        return row["type"], row["shape"]
    if inner[2] is None:
        return inner[1], None
    sizes = filter(None, inner[2].split(","))
    return inner[1], [int(size) if size.isdigit() else size for size in sizes]


def contradictions(rows, values):
    """Pairs of a name and a sentence."""
    symbols = symbols_in(rows, values)
    for name, row in rows.items():
        given = values.get(name)
        if isinstance(given, list) != ("sequence<" in row["type"]) and given is not None:
            if row["type"] != "?":
                yield name, f"{name} is listed as {row['type']}, but is a {type(given).__name__}"
            continue
        element, shape = _claim_of(row)
        for data in given if isinstance(given, list) else [given]:
            if not isinstance(data, np.ndarray):
                continue
            sizes = [value_of(size, symbols) for size in shape or ()]
            fits = shape is None or (
                len(sizes) == data.ndim
                and all(
                    size in (None, -1, real) for size, real in zip(sizes, data.shape, strict=True)
                )
            )
            # The runtime hands out what NumPy lacks as bytes.
            is_raw = data.dtype == np.uint8 and element.startswith("float8")
            if not fits or not (element in ("?", element_of(data)) or is_raw):
                yield (
                    name,
                    f"{name} is listed as {element}{shape}, but is {data.dtype}{list(data.shape)}",
                )
