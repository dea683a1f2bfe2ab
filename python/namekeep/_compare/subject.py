"""The two models of a comparison, and what their structure says of each other."""

from __future__ import annotations

import collections
import contextlib
from collections.abc import Callable
from pathlib import Path

import numpy as np

from .._model import Model
from .._results import Error
from .graph import Graph, RunError
from .pairing.pairs import Matched
from .process import ModelFile, mapped, require_runtime
from .storage import Grid, is_real

_STATE_SUFFIX = "/next"
# Faults with which onnxruntime may load a model, and compute other results than after a repair.
_MISREAD = {"repeated-output", "shadowed-initializer", "shadowed-value"}


class Subject:
    """A model with a name of its own for each tensor."""

    def __init__(self, file: ModelFile, tell: Callable[[str], None]) -> None:
        self.title, self._path = file.title, file.path
        tell(f"reading {self.title}")
        model = mapped(file.path)
        self.format = model.format
        require_runtime(self.format, self.title)
        errors = [each for each in model.check() if each.severity == "error"]
        for fault in errors:
            if fault.code.startswith("external-data"):
                raise Error(f"{self.title}: {fault.message}")
        report = model.fix()
        renames = [each for each in report.renames if each.kind == "value"]
        self.old_names = {each.new: each.old for each in renames if each.old}
        is_edited = renames or (errors and report.changed)
        self._repaired = model.to_bytes() if is_edited else None
        self.defect = ""
        self.signatures: dict[str, int] = {}
        if self.format == "onnx":
            from .runtimes.onnx_sessions import refusal_of

            if refusal := refusal_of(file.path):
                self.defect = f"onnxruntime does not load {self.title} as it is: {refusal}"
            elif misread := [each for each in errors if each.code in _MISREAD]:
                self.defect = f"onnxruntime misreads {self.title} as it is: {misread[0].message}"
        else:
            from .runtimes.tflite_graph import subgraphs_by_signature
            from .runtimes.tflite_programs import File

            self._file = File(self._bytes())
            self.signatures = subgraphs_by_signature(self._file)

    def _bytes(self) -> np.typing.NDArray[np.uint8]:
        if self._repaired is not None:
            return np.frombuffer(self._repaired, np.uint8)
        return np.asarray(np.memmap(self._path, np.uint8, "r"))

    def output_names(self) -> dict[str, set[str]]:
        """By signature, with what that calls them. Without those for variables."""
        found = collections.defaultdict[str, set[str]](set)
        for each in self.model(None).names(interface=True, kind="output"):
            for key, alias in [(end.key, end.name) for end in each.signatures] or [("", each.name)]:
                found[key] |= {n for n in (each.name, alias) if not n.endswith(_STATE_SUFFIX)}
        return found

    def model(self, signature: str | None) -> Model:
        """With the signature's graph as its main one."""
        model = mapped(self._path)
        if self._repaired is not None:
            model.fix()
        if signature is not None and any(self.signatures.values()):
            model.run("keep-entry", signature=signature)
        return model

    def graph(self, signature: str | None) -> tuple[Graph, dict[str, str]]:
        """With what its signature calls its inputs and outputs."""
        model = self.model(signature)
        try:
            graph = self._read(signature)
            aliases = _describe(graph, model)
        except RunError as error:
            raise Error(f"{self.title}: {error}") from error
        return graph, aliases

    def _read(self, signature: str | None) -> Graph:
        if self.format == "tflite":
            from .runtimes.tflite_graph import TfliteGraph

            return TfliteGraph(self._file, self.signatures.get(signature or "", 0))
        import onnx

        from .runtimes.onnx_graph import OnnxGraph
        from .runtimes.onnx_skeleton import skeleton_of

        if self._repaired is None:
            proto = skeleton_of(self._bytes().data, Path(self._path).name)
        else:
            proto = onnx.load_model_from_string(self._repaired)
        return OnnxGraph(proto, Path(self._path).parent)


def _describe(graph: Graph, model: Model) -> dict[str, str]:
    """Gives the graph what the library infers. Returns the names that signatures have."""
    kinds = ["input", "output", "initializer", "value", "variable"]
    listed = {n.name: n for n in model.names(kind=kinds, infer=True) if n.scope == "main"}
    graph.inferred = {name: list(n.shape) for name, n in listed.items() if n.shape is not None}
    with model._handle.using() as native:
        graph.paths, scalings = native.module_paths(), native.scalings()
    for name, scales, zeros, axis, block in scalings:
        with contextlib.suppress(KeyError, TypeError):  # The first run tells.
            graph.dtypes.setdefault(name, np.dtype(listed[name].type))
        # TFLite leaves scales on some tensors of floats.
        if name in graph.dtypes and is_real(graph.dtypes[name]) and graph.dtypes[name].itemsize > 1:
            continue
        if (scale := np.frombuffer(scales)).any():
            graph.grids[name] = Grid(scale, np.frombuffer(zeros), axis, block)
    return {end.name: name for name, each in listed.items() for end in each.signatures}


def carry_state(first: Graph, second: Graph) -> None:
    """`convert` gives each variable an input with a default, and its new value a last output."""

    def by_name(graph: Graph) -> bool:
        return graph.outputs[-len(graph.defaults) :] == [n + _STATE_SUFFIX for n in graph.defaults]

    for graph, other in (first, second), (second, first):
        count = len(graph.defaults)
        is_alike = (count, len(graph.outputs)) == (len(other.defaults), len(other.outputs)) and (
            by_name(graph) or by_name(other)
        )
        hands_out = any(node.has_state for node in other.nodes) and (
            len(graph.outputs) == len(other.outputs) + count
        )
        if count and (is_alike or hands_out):
            graph.carry(dict(zip(graph.outputs[-count:], graph.defaults, strict=True)))


def matched_tensors(first: Model, second: Model) -> list[Matched]:
    with first._handle.using() as ours, second._handle.using() as theirs:
        return [Matched(*each) for each in ours.pair_values(theirs)]


def sources_of_inputs(first: Graph, second: Graph, matched: list[Matched]) -> dict[str, str]:
    """For each input of the second model, the first's tensor. A cut's inputs are inner ones."""
    by_second = {each.second: each for each in matched if each.first in first.varying}
    sources = {}
    for name in (each.name for each in second.inputs):
        found = by_second.get(name)
        if name in first.varying and (not found or found.evidence in ("interface", "guess")):
            sources[name] = name
        elif found:
            sources[name] = found.first
        else:
            raise Error(f'nothing in the first model stands for the second\'s input "{name}"')
    return sources
