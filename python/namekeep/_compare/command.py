"""`namekeep compare`."""

from __future__ import annotations

import argparse
import contextlib
import json
import os
import time
import traceback
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NoReturn

from .. import _native
from .._arguments import path_bytes
from .._comparison import ComparedTensor, Comparison
from .._display import visible
from .._results import Error
from . import DEFAULT_MIN_SNR, DEFAULT_TOLERANCE, as_json, compare

_LISTED_ROWS, _RANKED_ROWS = 40, 10
_QUIET_SECONDS = 2
_OUTPUT, _ERRORS = 1, 2


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Error(f"{message}; see `namekeep compare --help`")


def _setting(text: str) -> tuple[str, list[int]]:
    name, _, numbers = text.rpartition("=")
    try:
        sizes = [
            int(each) for each in numbers.strip("[]()").replace("x", ",").split(",") if each.strip()
        ]
    except ValueError:
        name = ""
    if not name or min(sizes, default=0) < 0:
        raise argparse.ArgumentTypeError(f"expected a name, = and sizes, not {text!r}")
    return name, sizes


def _count(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"expected a number from 1, not {text!r}")
    return int(text)


def _parser() -> _Parser:
    parser = _Parser(
        prog="namekeep compare",
        description="Runs two ONNX or TFLite models on the same inputs, and finds the first tensor "
        "at which they part.",
        epilog="Exit status: 0 if they agree, 1 if they differ or the result is inconclusive, 2 if "
        "they could not be compared. "
        "Example: namekeep compare model.onnx quantised.onnx --html report.html",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("first", metavar="A", help="The reference")
    add("second", metavar="B", help="A renamed, optimised, quantised or converted model")
    add(
        "--inputs",
        metavar="FILE.npz",
        action="append",
        help="Arrays by the names of A's inputs, of one sample or many; the rest are random; "
        "repeatable",
    )
    for flag, metavar, text in (
        ("--size", "SYMBOL=N", "Give a symbolic dimension this size; repeatable"),
        ("--shape", "INPUT=N,N", "Give an input this shape; repeatable"),
    ):
        add(flag, metavar=metavar, type=_setting, action="append", default=[], help=text)
    add("--seed", metavar="N", type=int, default=0, help="Of the random inputs")
    add(
        "--tolerance",
        metavar="SHARE",
        type=float,
        default=DEFAULT_TOLERANCE,
        help="The error that a layer may add, as a share of its largest value (%(default)s)",
    )
    add(
        "--min-snr",
        metavar="DB",
        type=float,
        default=DEFAULT_MIN_SNR,
        help="What each output must reach where the models round differently (%(default)s)",
    )
    add("--signature", metavar="KEY", help="Compare only this TFLite signature")
    add(
        "--rank",
        metavar="N",
        type=_count,
        nargs="?",
        const=_RANKED_ROWS,
        help="List the N layers that add the most noise (%(const)s)",
    )
    add(
        "--rank-out",
        metavar="FILE.json",
        help="Write the nodes of those layers as a list for onnxruntime's nodes_to_exclude",
    )
    add("--html", metavar="FILE", help="Also write the result as one web page")
    add("--all", action="store_true", help="List every tensor, not just the first few")
    add("--json", action="store_true", help="Print the result as JSON")
    return parser


def _quoted(name: str) -> str:
    return '"' + visible(name.replace("\\", "\\\\").replace("\n", "\\n")) + '"'


def _line(row: ComparedTensor) -> str:
    def cell(number: float | None, form: str, is_exact: bool = False) -> str:
        return f"{number:{form}}" if number is not None else "exact" if is_exact else "-"

    cells = (
        cell(row.max_error, ".3g"),
        cell(row.snr_db, ".1f", row.max_error == 0),
        cell(row.cosine, ".5f"),
        cell(row.own_max_error, ".3g"),
        cell(row.own_snr_db, ".1f", row.own_max_error == 0),
    )
    other = "" if row.other == row.name else f"; in B {_quoted(row.other)}"
    figures = "".join(f"{each:>10}" for each in cells)
    places = {"node": row.node, "in": row.module, "signature": row.signature}
    where = "".join(f", {word} {_quoted(name)}" for word, name in places.items() if name)
    verdict = "ok" if row.agrees else "DIFFERS"
    return f"{verdict:8}{figures}  {visible(row.op)} {_quoted(row.name)}{where}{other}"


def _around_divergence(rows: list[ComparedTensor]) -> Iterator[str]:
    first = next((place for place, row in enumerate(rows) if not row.agrees), len(rows))
    start = max(min(first - _LISTED_ROWS // 2, len(rows) - _LISTED_ROWS), 0)
    if start:
        yield f"... {start} earlier tensors agree; --all lists them"
    yield from map(_line, rows[start : start + _LISTED_ROWS])
    if (later := len(rows) - start - _LISTED_ROWS) > 0:
        yield f"... and {later} more; --all lists them"


def _table(result: Comparison, given: argparse.Namespace) -> Iterator[str]:
    titles = "MAX ERROR", "SNR dB", "COSINE", "OWN ERROR", "OWN SNR"
    yield " " * 8 + "".join(f"{title:>10}" for title in titles) + "  TENSOR"
    if given.rank:
        yield from map(_line, result.ranked(None if given.all else given.rank))
    else:
        yield from map(_line, result.tensors) if given.all else _around_divergence(result.tensors)
    if result.why:
        yield visible(result.why)


def _save_list(nodes: list[str], given: argparse.Namespace, *, dry_run: bool = False) -> None:
    path = Path(given.rank_out)
    is_page = given.html and os.path.realpath(path) == os.path.realpath(given.html)
    if path.suffix != ".json" or is_page:
        raise Error(f"{path}: --rank-out takes a .json file of its own")
    if path.is_file():
        with path.open("rb") as file:
            if file.read(1) not in (b"[", b""):
                raise Error(f"{path}: this is no list, so it is not replaced")
    text = json.dumps(nodes, indent=2) + "\n"
    _native.save_list(text, path_bytes(given.first), path_bytes(path), dry_run)


def _worst_nodes(result: Comparison, given: argparse.Namespace) -> list[str]:
    nodes = result.nodes_to_exclude(given.rank)
    if result.ranked() and not nodes:
        raise Error(f"{given.first}: its nodes have no names to list; `namekeep fix` names ONNX's")
    return nodes


def _progress() -> Callable[[str], None]:
    start = time.monotonic()

    def show(step: str) -> None:
        if time.monotonic() - start > _QUIET_SECONDS:
            _tell(f"{step}...")

    return show


def _compare_as(given: argparse.Namespace) -> Comparison:
    if any(len(sizes) != 1 for _, sizes in given.size):
        raise Error("--size takes SYMBOL=N; for several sizes, use --shape")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # They are printed with the result.
        return compare(
            given.first,
            given.second,
            inputs=given.inputs,
            sizes={symbol: sizes[0] for symbol, sizes in given.size},
            shapes=dict(given.shape),
            seed=given.seed,
            tolerance=given.tolerance,
            min_snr=given.min_snr,
            signature=given.signature,
            html=given.html,
            progress=_progress(),
        )


def _write(descriptor: int, text: str) -> None:
    """With no buffer, so that a failure shows here, and not as Python exits."""
    data = memoryview(text.encode(errors="backslashreplace"))
    while data:
        data = data[os.write(descriptor, data) :]


def _report(result: Comparison, given: argparse.Namespace) -> None:
    lines = [as_json(result)] if given.json else _table(result, given)
    try:
        _write(_OUTPUT, "".join(f"{line}\n" for line in lines))
    except OSError as error:
        raise Error(f"cannot write to standard output: {error.strerror}") from error
    remarks = [str(each) for each in result.diagnostics]
    if not given.json:
        written = "".join(f"; wrote {path}" for path in (given.html, given.rank_out) if path)
        remarks.append(f"against {given.second}, {result.summary}{written}")
    _tell("\n".join(f"{given.first}: {remark}" for remark in remarks))


def _tell(text: str) -> None:
    with contextlib.suppress(OSError):  # There is nowhere left to say so.
        _write(_ERRORS, text and visible(text) + "\n")


def run_command(words: list[str]) -> int:
    """Exit status 1 is a verdict, so no failure may end in it, as an exception would."""
    failure = 2
    try:
        given = _parser().parse_args(words)
        if given.rank_out:
            given.rank = given.rank or _RANKED_ROWS
            _save_list([], given, dry_run=True)  # A bad path is refused before the long run.
        result = _compare_as(given)
        failure = 3 if given.html else 2
        if given.rank_out:
            _save_list(_worst_nodes(result, given), given)
            failure = 3
        _report(result, given)
    except Exception as error:  # noqa: BLE001
        message = str(error) if isinstance(error, Error | OSError) else traceback.format_exc()
        _tell(f"namekeep: error: {message}")
        if "--json" in words:
            with contextlib.suppress(OSError):
                _write(_OUTPUT, json.dumps({"error": message}) + "\n")
        return failure
    return 0 if result.agrees else 1
