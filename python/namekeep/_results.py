"""What the calls return and raise. native/results.cc fills in the fields by position."""

from __future__ import annotations

import sys
import warnings
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from ._display import Summarised

Kind = Literal["value", "node", "graph", "dim", "tensor", "signature", "function"]


class Error(Exception):
    """A model or a request was refused. The message gives the cause and the place."""

    __module__ = "namekeep"


class ModelWarning(UserWarning):
    """A call did its work, but its result has diagnostics of the severity "warning"."""

    __module__ = "namekeep"


@dataclass(frozen=True)
class Place:
    """A place in a model, such as `node 0 (Neg "n0"), output 0` in the graph `main`."""

    label: str
    scope: str
    detail: str

    def __str__(self) -> str:
        return f"{self.label}: {self.scope}" + (self.detail and f", {self.detail}")


@dataclass(frozen=True)
class Diagnostic:
    """A fault or a remark. Its `code` is stable; the wording may change."""

    severity: Literal["error", "warning", "note"]
    code: str
    name: str
    message: str
    places: tuple[Place, ...]
    advice: str

    def __str__(self) -> str:
        lines = [f"{self.severity}: {self.message} [{self.code}]", *self.places, self.advice]
        return "\n  ".join(str(line) for line in lines if line)


@dataclass(frozen=True)
class Change:
    """A name before and after. An empty one is unnamed or absent. Only a diff sets `what`."""

    kind: Kind
    old: str
    new: str
    scope: str
    detail: str
    what: str


@dataclass(frozen=True, repr=False)
class Report(Summarised):
    """What a pass did. `changed` is false only if it made no edit at all."""

    changed: bool
    renames: list[Change]
    diagnostics: list[Diagnostic]

    def __getstate__(self) -> dict[str, object]:
        return {"renames": self.renames} | vars(self)

    if not TYPE_CHECKING:
        # To describe many renames takes longer than to make them, so Handle leaves it until now.
        def __getattr__(self, name: str) -> object:
            if name == "renames" and (list_renames := vars(self).get("_list_renames")):
                list_renames()
            return object.__getattribute__(self, name)


@dataclass(frozen=True)
class SignatureName:
    """What the TFLite signature `key` calls one of its inputs or outputs."""

    key: str
    role: Literal["input", "output"]
    name: str


@dataclass(frozen=True)
class Quantization:
    """A real is `scale * (integer - zero_point)`, with one pair or one for each index of `axis`.

    With a `block_size`, the scales are a tensor of their own, and both tuples are empty. So they
    are where the model computes its scales.
    """

    scales: tuple[float, ...]
    zero_points: tuple[int, ...]
    axis: int
    block_size: int


@dataclass(frozen=True)
class Name:
    """A row of `Model.names`.

    `kind` is "graph", "function", "input", "output", "initializer", "variable", "node", "value",
    "tensor", "undefined", "dim" or "signature". A node's `type` is its operator. `shape` is None
    for an unknown rank. A `pinned` name is one that something outside the model depends on.
    `producer` and `readers` are nodes: by name, or as in "Conv@3" if they have none. `bytes` is
    the size of a weight. `inferred` marks a type or shape that is not what the file states.
    """

    name: str
    kind: str
    scope: str
    type: str
    shape: tuple[int | str | None, ...] | None
    pinned: bool
    has_default: bool
    signatures: tuple[SignatureName, ...]
    quantization: Quantization | None = None
    producer: str | None = None
    readers: tuple[str, ...] = ()
    bytes: int | None = None
    inferred: bool = False


@dataclass(frozen=True)
class NameRequest:
    """What a name generator is asked about: something that is unnamed or must give up its name.

    `op` is a node's operator, or that of a value's producer. `default` is namekeep's own stem.
    """

    kind: Literal["node", "value"]
    name: str
    op: str
    default: str


@dataclass(frozen=True, repr=False)
class Diff(Summarised):
    """How two models differ. The verdict is "inconclusive" where data could not be read.

    It is true only if they are identical, as the command then exits with 0.
    """

    verdict: Literal["identical", "names-only", "different", "inconclusive"]
    renames: list[Change]
    changed: list[Change]
    removed: list[Change]
    added: list[Change]
    diagnostics: list[Diagnostic]
    map_saved: bool

    def __bool__(self) -> bool:
        return self.verdict == "identical"


@dataclass(frozen=True, repr=False)
class SaveReport(Summarised):
    """What `Model.save` did. `copied_files` are the new paths of external data."""

    changed: bool
    written: bool
    map_saved: bool
    copied_files: list[str]
    diagnostics: list[Diagnostic]


@dataclass(frozen=True, repr=False)
class CheckedFile(Summarised):
    """One model's faults, of which `fix` repairs `fixable`; or in `error`, why it is unreadable."""

    path: str
    diagnostics: list[Diagnostic]
    errors: int
    warnings: int
    fixable: int
    error: str | None


@dataclass(frozen=True, repr=False)
class CheckSummary(Summarised):
    """The result of `check_files`, which is true if it is `ok`.

    `skipped` are other programs' files with a model's extension.
    """

    models: list[CheckedFile]
    skipped: list[str]

    @property
    def ok(self) -> bool:
        """Whether every model was read, and none has an error."""
        return all(model.error is None and not model.errors for model in self.models)

    def __bool__(self) -> bool:
        return self.ok


@dataclass(frozen=True)
class MapEntry:
    """One rename of a `NameMap`."""

    kind: Kind
    old: str
    new: str


@dataclass(frozen=True)
class LostName:
    """A name of a `NameMap` that was merged into another, or else erased by a pass."""

    kind: Kind
    old: str
    merged_into: str | None
    erased_by: str | None


@dataclass(frozen=True)
class RemappedName:
    """A name that `remap` changed, on a line counted from 1."""

    old: str
    new: str
    line: int


@dataclass(frozen=True, repr=False)
class RemapReport(Summarised):
    """What `remap` did. `data` is the new file; entries that are `not_placed` stay as they were."""

    changed: bool
    written: bool
    format: str
    renames: list[RemappedName]
    unchanged: int
    not_placed: int
    diagnostics: list[Diagnostic]
    data: bytes = field(repr=False)


@dataclass(frozen=True)
class PassOption:
    """A keyword of `Model.run`, and the words that it `takes`: none if it is true or false."""

    name: str
    help: str
    takes: tuple[str, ...]
    repeats: bool
    type: Literal["text", "flag", "integer", "real", "path"]


@dataclass(frozen=True)
class PassInfo:
    """A pass that `Model.run` and `Model.run_pipeline` know."""

    name: str
    summary: str
    options: tuple[PassOption, ...]


def warn(text: str) -> None:
    """Warns at the user's line."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(text, ModelWarning, stacklevel=level)


def warn_of(diagnostics: list[Diagnostic]) -> None:
    found = [each for each in diagnostics if each.severity != "note"]
    if found:
        more = f"\n  and {len(found) - 1} more, in the result's diagnostics" if found[1:] else ""
        warn(str(found[0]).partition(": ")[2] + more)
