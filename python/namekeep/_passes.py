"""The passes that run on one model or on several."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from typing import Generic, Literal, TypeVar

from . import _native
from ._arguments import Path, Positions, name_bytes, positions, regex_pairs, settings
from ._name_map import NameMap, split_map
from ._results import Error, Kind, NameRequest

Asked = TypeVar("Asked")
Result = TypeVar("Result")


def _checked(function: Callable[[Asked], object], what: str) -> Callable[[Asked], bytes | None]:
    if not callable(function):
        raise TypeError(f"{what} cannot be a {type(function).__name__}")

    def call(asked: Asked) -> bytes | None:
        answer = function(asked)
        return None if answer is None else name_bytes(answer, f"the answer of {what}")

    return call


class Passes(ABC, Generic[Result]):
    @abstractmethod
    def _edit(self, edit: Callable[[_native.Passes[Result]], Result]) -> Result: ...

    @abstractmethod
    def _unchanged(self) -> Result: ...

    def fix(
        self,
        *,
        keep_unnamed: bool = False,
        unique: Literal["scope", "model"] = "scope",
        bind_in_order: bool = False,
        last_constant_wins: bool = False,
        drop_stale: bool = False,
        name_generator: Callable[[NameRequest], str | None] | None = None,
    ) -> Result:
        """Repairs duplicate, shadowing and missing names. A name with no conflict never changes.

        Args:
            keep_unnamed: Name only what the format requires to have a name.
            unique: Make names unique in each scope, or across the whole model.
            bind_in_order: Where a name is defined twice, each read uses the latest definition
                before it. Without this, `fix` refuses to guess.
            last_constant_wins: Where constants of one name differ, every read uses the last.
            drop_stale: Remove the annotations of names that no value has.
            name_generator: Gives the stem of each new name, or None for the usual one. A suffix
                makes the stem unique.
        """
        options = settings(
            keep_unnamed=keep_unnamed,
            unique=unique,
            bind_in_order=bind_in_order,
            last_constant_wins=last_constant_wins,
            drop_stale=drop_stale,
        )
        generator = None if name_generator is None else _checked(name_generator, "name_generator")
        return self._edit(lambda model: model.run("fix", options, generator))

    def rename(
        self,
        names: Mapping[str, str] | Callable[[str], str | None] | None = None,
        *,
        inputs: Positions | None = None,
        outputs: Positions | None = None,
        regex: tuple[str, str] | Iterable[tuple[str, str]] | Mapping[str, str] | None = None,
        prefix: str | None = None,
        from_signature: bool = False,
        map: Path | NameMap | None = None,
        reverse: bool = False,
        loose: bool = False,
        kind: Kind | Iterable[Kind] | None = None,
        scope: str | Iterable[str] | None = None,
        keep_interface: bool = False,
    ) -> Result:
        r"""Renames by rules, which all look at the old names, so that swaps work.

        A rule that matches nothing, or a new collision, raises `Error` and changes no name.

        Args:
            names: A dict from old names to new, or a function that gives a name's new name or None.
            inputs: The inputs' new names from the first on, or a dict from positions to names.
            outputs: The same for the outputs.
            regex: An RE2 expression and its replacement, in which \1 is a group; or several.
            prefix: Goes before each name that no other rule matches.
            from_signature: Call a TFLite model's inputs and outputs what its signatures call them.
            map: A `NameMap`, or the path of a saved map, a flat JSON object, CSV or TSV.
            reverse: Follow the map from the new names back to the old.
            loose: Take a map of another model, and skip the entries that do not fit.
            kind: What to rename. The default is values, or what a saved map says.
            scope: Rename only in these graphs. "PATH/..." includes the subgraphs.
            keep_interface: Leave the model's inputs and outputs as they are.
        """
        pairs = names if isinstance(names, Mapping) else None
        rule = None if names is None or isinstance(names, Mapping) else _checked(names, "names")
        path, stored = split_map(map)
        rules = settings(prefix=prefix, map=path, regex=regex_pairs(regex))
        rules += [
            ("pair", [name_bytes(name, "names") for name in pair]) for pair in (pairs or {}).items()
        ]
        ends = positions(inputs, "inputs"), positions(outputs, "outputs")
        options = settings(
            from_signature=from_signature,
            reverse=reverse,
            loose=loose,
            kind=kind,
            scope=scope,
            keep_interface=keep_interface,
        )

        if not (rules or rule or stored or any(ends) or from_signature):
            if (names, inputs, outputs, regex) == (None,) * 4:
                raise Error("give a rule, such as a dict from old names to new")
            return self._unchanged()
        return self._edit(lambda model: model.rename(rules + options, *ends, rule, stored))

    def legalize(
        self,
        profile: str | None = None,
        *,
        max_length: int | None = None,
        kind: Kind | Iterable[Kind] | None = None,
        keep_interface: bool = False,
    ) -> Result:
        """Makes names acceptable to a target. Legal names stay, and different ones stay different.

        Args:
            profile: "c", "python", "torchscript" or "ncnn".
            max_length: The most bytes that a name may take.
            kind: What to legalize. The default is all but signatures.
            keep_interface: Leave the model's inputs and outputs as they are.
        """
        options = settings(
            profile=profile, max_length=max_length, kind=kind, keep_interface=keep_interface
        )
        return self._edit(lambda model: model.run("legalize", options, None))
