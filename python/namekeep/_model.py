"""A model in memory, and all that can be done with it."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Protocol

from . import _native
from ._arguments import Path, axis_rules, in_order, name_bytes, path_bytes, settings, size_rules
from ._display import html_of, html_table, visible
from ._handle import Handle
from ._name_map import NameMap
from ._passes import Passes
from ._results import (
    Diagnostic,
    Diff,
    Error,
    Name,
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


def as_model(source: Model | Source, format: str | None = None) -> Model:
    return source if isinstance(source, Model) else load(source, format=format)


class Model(Passes[Report]):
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

    def __repr__(self) -> str:
        ends = self.names(interface=True)
        inputs, outputs = ([n.name for n in ends if n.kind == kind] for kind in ("input", "output"))
        shown = (", ".join(each[:3]) + ", ..." * (len(each) > 3) for each in (inputs, outputs))
        return visible("<Model: {}, ({}) -> ({})>".format(self.format, *shown))

    def _repr_html_(self) -> str:
        table = html_table(self.names(interface=True), ["kind", "name", "type", "shape"])
        return f"<p>Model: {html_of(self.format)}</p>{table}"

    @property
    def format(self) -> str:
        """The format that it would be saved in, such as "onnx"."""
        with self._handle.using() as model:
            return model.format()

    def check(
        self,
        *,
        profile: str | None = None,
        max_length: int | None = None,
        ignore: str | Iterable[str] | None = None,
        side_file: Path | Iterable[Path] | None = None,
        key: str | Iterable[str] | None = None,
        side_format: str | None = None,
    ) -> list[Diagnostic]:
        """Every fault in the names: errors, then warnings, then notes.

        Args:
            profile: With the arguments of `legalize`, it also gives the names that would change.
            ignore: Codes to leave out.
            side_file: Such as calibration tables. Each name that the model lacks is an error.
            key: As for `remap`, for those files; and `side_format` is its `format`.
        """
        options = settings(
            profile=profile,
            max_length=max_length,
            ignore=ignore,
            side_file=side_file,
            key=key,
            side_format=side_format,
        )
        with self._handle.using() as model:
            return model.check(options)

    def names(
        self,
        *,
        interface: bool = False,
        match: str | None = None,
        kind: str | Iterable[str] | None = None,
        infer: bool = False,
    ) -> list[Name]:
        """All that has a name, graph by graph.

        Args:
            interface: Only the inputs and outputs.
            match: Only the names that have a match of this RE2 expression.
            kind: Only these kinds; see `Name`.
            infer: Give values the types, shapes and scales that follow from the graph.
        """
        options = settings(interface=bool(interface), match=match, kind=kind, infer=infer)
        with self._handle.using() as model:
            return model.names(options)

    def diff(self, other: Model | Source, *, interface: bool = False) -> Diff:
        """Compares this model with a later one, by their structure or only their interface."""
        with (
            self._handle.beside(as_model(other)._handle) as second,
            self._handle.using() as first,
        ):
            report = first.diff(second, bool(interface))
        warn_of(report.diagnostics)
        return report

    def interface(
        self,
        *,
        order_inputs: str | Iterable[str] | None = None,
        order_outputs: str | Iterable[str] | None = None,
        order_from: Path | None = None,
        axes: Mapping[str, Mapping[int, int | str | None]] | None = None,
        sizes: Mapping[str, int] | None = None,
        propagate: bool = False,
        unchecked: bool = False,
        add_signature: str | None = None,
        expose: str | Iterable[str] | None = None,
        expose_matching: str | Iterable[str] | None = None,
        types: Mapping[str, str] | None = None,
        signature: str | None = None,
    ) -> Report:
        """Orders, adds or resizes inputs and outputs. No name changes.

        Args:
            order_inputs: These come first, in this order.
            order_outputs: The same for the outputs.
            order_from: The path of a model, of any format, whose order to take.
            axes: As in `{"image": {0: "batch", 2: 224}}`. None makes a size unknown.
            sizes: As in `{"batch": 1}`. Makes each symbol a number, wherever it stands.
            propagate: State anew the shapes that change with those axes.
            unchecked: Set an axis even if the model cannot be shown to be right at its new size.
            add_signature: The key of a signature to give a TFLite model.
            expose: Tensors to make further outputs.
            expose_matching: RE2 expressions; each result whose name has a match is exposed.
            types: For tensors whose type the file does not state, as in `{"t": "float32[n,3]"}`.
            signature: Work on the graph of this signature, and not the first.
        """
        options = settings(
            order_inputs=in_order(order_inputs),
            order_outputs=in_order(order_outputs),
            order_from=order_from,
            axis=axis_rules(axes),
            size=size_rules(sizes),
            propagate=propagate,
            unchecked=unchecked,
            add_signature=add_signature,
            expose=in_order(expose),
            expose_matching=expose_matching,
            type=types,
            signature=signature,
        )
        return self._edit(lambda model: model.run("interface", options, None))

    def cut(
        self,
        inputs: str | Iterable[str] | None = None,
        outputs: str | Iterable[str] | None = None,
        *,
        types: Mapping[str, str] | None = None,
        signature: str | None = None,
    ) -> Report:
        """Keeps what `outputs` need, and stops at `inputs`. Unused weights go.

        The model's own inputs stay where they are still needed, and without `outputs` so do its
        outputs. `types` and `signature` are as for `interface`.
        """
        options = settings(
            input=in_order(inputs), output=in_order(outputs), type=types, signature=signature
        )
        return self._edit(lambda model: model.run("cut", options, None))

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
        trust_metadata: str | Iterable[str] | None = None,
        only_if_changed: bool = False,
        dry_run: bool = False,
    ) -> SaveReport:
        """Writes the model with its external data, its map and its init net: all of them, or none.

        The model may replace its own file. Nothing may land on another file that was read.

        Args:
            map_out: Where to save the map of all renames since loading.
            init_net_out: Where the net that was loaded as `init_net` goes.
            trust_metadata: Keys of TFLite metadata that does not count tensors or operators, and so
                may stay as it is after `cut` or `interface`.
            only_if_changed: Write no model unless a pass has changed it.
            dry_run: Make every check, and write nothing.
        """
        options = settings(
            map_out=map_out, init_net_out=init_net_out, trust_metadata=trust_metadata
        )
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

    def _unchanged(self) -> Report:
        return Report(changed=False, renames=[], diagnostics=[])

    def _encode(self) -> bytes:
        with self._handle.using() as model:
            data, diagnostics = model.to_bytes()
        warn_of(diagnostics)
        return data
