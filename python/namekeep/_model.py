"""A model in memory, and all that can be done with it."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Literal, Protocol, TypeVar

from . import _native
from ._arguments import Path, Positions, name_bytes, path_bytes, positions, regex_pairs, settings
from ._handle import Handle
from ._results import (
    Diagnostic,
    Diff,
    Error,
    Kind,
    MapEntry,
    Name,
    NameRequest,
    PassInfo,
    Report,
    SaveReport,
    warn,
    warn_of,
)

if TYPE_CHECKING:
    import onnx


class Message(Protocol):
    """An `onnx.ModelProto`, or a Caffe2 `NetDef`."""

    def SerializeToString(self) -> bytes: ...  # noqa: N802


Source = Path | bytes | bytearray | memoryview | Message
Asked = TypeVar("Asked")


def load(
    source: Source,
    *,
    format: str | None = None,
    init_net: Path | None = None,
    op_prefix: str | None = None,
) -> Model:
    """Reads a model of any format from a path, from bytes or from an `onnx.ModelProto`.

    The model keeps a copy, so `source` never changes with it. External data stays in its files.

    Args:
        format: "onnx", "tflite", "circle", "netdef", "pbtxt", "ir", "safetensors" or
            "safetensors-index". By default the content decides, and then the extension.
        init_net: For a NetDef, the net that fills its weights, to be renamed with it.
        op_prefix: What a NetDef's operator types gain in IR text.
    """
    if not isinstance(source, str | os.PathLike | bytes | bytearray | memoryview):
        if type(source).__name__ not in ("ModelProto", "NetDef"):
            kind = f"{type(source).__module__}.{type(source).__name__}".removeprefix("builtins.")
            raise TypeError(f"a model is a path, bytes or an onnx.ModelProto, not {kind}")
        format = format or ("netdef" if type(source).__name__ == "NetDef" else "onnx")
        source = source.SerializeToString()
    options = settings(format=format, init_net=init_net, op_prefix=op_prefix)
    if isinstance(source, str | os.PathLike):
        return Model(_native.load(path_bytes(source), options), has_folder=True)
    return Model(_native.from_bytes(bytes(source), options), has_folder=False)


def passes() -> list[PassInfo]:
    """The passes that `Model.run` and `Model.run_pipeline` know, with their options."""
    return _native.passes()


class NameMap:
    """A model's renames, for `Model.rename(map=...)` and `remap`. `Model.name_map` makes one."""

    def __init__(self, stored: _native.StoredMap) -> None:
        self._stored = stored

    def __getstate__(self) -> str:
        return self.to_json()

    def __setstate__(self, text: str) -> None:
        self._stored = _native.parse_map(text)

    @property
    def renames(self) -> list[MapEntry]:
        """An entry for each thing whose name changed."""
        return self._stored.renames()

    def to_json(self) -> str:
        """The text of a map file, which `map=` takes by its path."""
        return self._stored.to_json()


def split_map(map: Path | NameMap | None) -> tuple[Path | None, _native.StoredMap | None]:
    return (None, map._stored) if isinstance(map, NameMap) else (map, None)


def as_model(source: Model | Source, format: str | None = None) -> Model:
    return source if isinstance(source, Model) else load(source, format=format)


def _checked(function: Callable[[Asked], object], what: str) -> Callable[[Asked], bytes | None]:
    if not callable(function):
        raise TypeError(f"{what} cannot be a {type(function).__name__}")

    def call(asked: Asked) -> bytes | None:
        answer = function(asked)
        return None if answer is None else name_bytes(answer, f"the answer of {what}")

    return call


class Model:
    """A model that `load` has read. Passes change it in memory, and return a `Report`.

    Threads may share it, and then take turns.
    """

    def __init__(self, native: _native.Model, *, has_folder: bool = False) -> None:
        if not isinstance(native, _native.Model):
            raise TypeError("namekeep.load makes a Model")
        self._handle = Handle(native)
        self._has_data_files = has_folder and bool(native.external_files())

    def __reduce__(self) -> str:
        raise TypeError("a Model cannot be copied or pickled; load it again, or use to_bytes()")

    @property
    def format(self) -> str:
        """The format that it would be saved in, such as "onnx"."""
        with self._handle.using() as model:
            return model.format()

    def check(
        self, *, profile: str | None = None, max_length: int | None = None
    ) -> list[Diagnostic]:
        """Every fault in the names: errors, then warnings, then notes.

        With the arguments of `legalize`, it also gives the names that that would change.
        """
        with self._handle.using() as model:
            return model.check(settings(profile=profile, max_length=max_length))

    def names(self, *, interface: bool = False) -> list[Name]:
        """All that has a name, graph by graph; with `interface`, only the inputs and outputs."""
        with self._handle.using() as model:
            return model.names(bool(interface))

    def diff(self, other: Model | Source) -> Diff:
        """Compares this model with a later one, by their structure."""
        with (
            self._handle.beside(as_model(other)._handle) as second,
            self._handle.using() as first,
        ):
            report = first.diff(second)
        warn_of(report.diagnostics)
        return report

    def fix(
        self,
        *,
        keep_unnamed: bool = False,
        unique: Literal["scope", "model"] = "scope",
        bind_in_order: bool = False,
        last_constant_wins: bool = False,
        name_generator: Callable[[NameRequest], str | None] | None = None,
    ) -> Report:
        """Repairs duplicate, shadowing and missing names. A name with no conflict never changes.

        Args:
            keep_unnamed: Name only what the format requires to have a name.
            unique: Make names unique in each scope, or across the whole model.
            bind_in_order: Where a name is defined twice, each read uses the latest definition
                before it. Without this, `fix` refuses to guess.
            last_constant_wins: Where constants of one name differ, every read uses the last.
            name_generator: Gives the stem of each new name, or None for the usual one. A suffix
                makes the stem unique.
        """
        options = settings(
            keep_unnamed=keep_unnamed,
            unique=unique,
            bind_in_order=bind_in_order,
            last_constant_wins=last_constant_wins,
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
    ) -> Report:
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
            return Report(changed=False, renames=[], diagnostics=[])
        return self._edit(lambda model: model.rename(rules + options, *ends, rule, stored))

    def legalize(
        self,
        profile: str | None = None,
        *,
        max_length: int | None = None,
        kind: Kind | Iterable[Kind] | None = None,
        keep_interface: bool = False,
    ) -> Report:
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

    def autoname(self) -> Report:
        """Replaces serial names, such as `onnx::MatMul_636`, with readable ones."""
        return self._edit(lambda model: model.run("autoname", [], None))

    def anonymize(
        self, *, keep_docs: bool = False, keep_metadata: bool = False, keep_interface: bool = False
    ) -> Report:
        """Replaces every name with an opaque one, and takes out other telling text.

        The map is the only way back: pass `map_out` to `save`, or keep `name_map()`.
        """
        options = settings(
            keep_docs=keep_docs, keep_metadata=keep_metadata, keep_interface=keep_interface
        )
        return self._edit(lambda model: model.run("anonymize", options, None))

    def restore(self, reference: Model | Source) -> Report:
        """Copies names back from the model that this one was made from, where there is evidence."""
        with self._handle.beside(as_model(reference)._handle) as other:
            return self._edit(lambda model: model.restore(other))

    def convert(
        self,
        format: str,
        *,
        from_signature: bool = False,
        signature: str | None = None,
        opset: int | None = None,
        around: str | None = None,
        depth: int | None = None,
    ) -> Report:
        """Sets the format to save in. For "onnx" it lowers TFLite and Circle, and keeps the names.

        Args:
            format: One that `load` takes, or "dot" for a drawing.
            from_signature: Give ONNX's inputs and outputs the signature's names.
            signature: Lower the graph of this signature, and not the first.
            opset: ONNX's, from 14 to 23. The default is 17, or what the model needs.
            around: Draw only the part near the values and nodes of this name.
            depth: How many nodes from there. The default is 2.
        """
        options = settings(
            from_signature=from_signature,
            signature=signature,
            opset=opset,
            around=around,
            depth=depth,
        )
        target = name_bytes(format, "format")
        return self._edit(lambda model: model.convert(target, options))

    def run(self, name: str, /, **options: object) -> Report:
        """Runs any of `passes()`, as in `run("dce", assume_pure=True)`."""
        if not isinstance(name, str):
            raise TypeError(f"a pass's name is a str, not {type(name).__name__}")
        for info in passes():
            known = [each.name for each in info.options]
            unknown = [each for each in options if each not in known]
            if unknown and info.name in (name, f"name-{name}"):
                raise TypeError(f"{name} has no option {unknown[0]!r}; its options are {known}")
        given = settings(**options)
        return self._edit(lambda model: model.run(name, given, None))

    def run_pipeline(self, passes: str | Iterable[str]) -> Report:
        """Runs passes such as "name-fix{keep-unnamed},dce", and verifies the model after each."""
        text = passes if isinstance(passes, str) else ",".join(passes)
        return self._edit(lambda model: model.run_pipeline(text))

    def name_map(self) -> NameMap:
        """The map from the names that it was loaded with to those that it has."""
        with self._handle.using() as model:
            return NameMap(model.map())

    def save(
        self,
        path: Path,
        *,
        map_out: Path | None = None,
        init_net_out: Path | None = None,
        only_if_changed: bool = False,
        dry_run: bool = False,
    ) -> SaveReport:
        """Writes the model with its external data, its map and its init net: all of them, or none.

        The model may replace its own file. Nothing may land on another file that was read.

        Args:
            map_out: Where to save the map of all renames since loading.
            init_net_out: Where the net that was loaded as `init_net` goes.
            only_if_changed: Write no model unless a pass has changed it.
            dry_run: Make every check, and write nothing.
        """
        options = settings(map_out=map_out, init_net_out=init_net_out)
        with self._handle.using() as model:
            report = model.save(path_bytes(path), options, bool(dry_run), bool(only_if_changed))
        warn_of(report.diagnostics)
        return report

    def to_bytes(self) -> bytes:
        """The file that `save` would write. External data is not in it."""
        data = self._encode()
        if self._has_data_files:
            warn("these bytes refer to external data, which only `save` and `to_onnx` take along")
        return data

    def to_onnx(self, *, load_external_data: bool = True) -> onnx.ModelProto:
        """A new `onnx.ModelProto`. This alone needs the `onnx` package."""
        if self.format != "onnx":
            raise Error(f'the model\'s format is "{self.format}"; call `convert("onnx")` first')
        import onnx

        if not (load_external_data and self._has_data_files):
            with self._handle.using() as model:
                if any(old != new for old, new in model.external_files()):
                    warn("the external data has new file names, which only `save` gives the files")
            return onnx.load_model_from_string(self._encode())
        import tempfile

        # onnx follows no links, and `anonymize` gives the files new names.
        with tempfile.TemporaryDirectory() as folder:
            path = f"{folder}/namekeep.onnx"
            self.save(path)
            try:
                return onnx.load(path)
            except (onnx.checker.ValidationError, OSError, ValueError) as error:
                hint = "`check` says why, and `load_external_data=False` leaves it out"
                raise Error(f"the external data cannot be loaded; {hint}") from error

    def to_text(self) -> str:
        """The model as IR text, to read. `convert("ir")` is for saving that."""
        with self._handle.using() as model:
            return model.to_text()

    def _edit(self, edit: Callable[[_native.Model], Report]) -> Report:
        report = self._handle.run(edit)
        warn_of(report.diagnostics)
        return report

    def _encode(self) -> bytes:
        with self._handle.using() as model:
            data, diagnostics = model.to_bytes()
        warn_of(diagnostics)
        return data
