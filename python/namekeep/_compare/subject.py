"""The two models of a comparison, and what their structure says of each other."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from .._model import load
from .._results import Error
from .graph import Graph, RunError, Values
from .pairs import Matched
from .process import ModelFile


class Subject:
    """A model with a name of its own for each tensor."""

    def __init__(self, file: ModelFile, tell: Callable[[str], None]) -> None:
        self.title, self._tell = file.title, tell
        tell(f"reading {self.title}")
        self.model = load(file.path)
        renames = self.model.fix().renames
        self.old_names = {
            each.new: each.old for each in renames if each.kind == "value" and each.old
        }
        self.data = self.model.to_bytes()
        try:
            self.graph = self._read(file)
        except RunError as error:
            raise Error(f"{self.title}: {error}") from error
        names = self.model.names(kind=["input", "output", "initializer", "value"], infer=True)
        self.graph.take_scales([each for each in names if each.scope == "main"])

    def _read(self, file: ModelFile) -> Graph:
        if self.model.format == "tflite":
            from .tflite_graph import TfliteGraph

            return TfliteGraph(self.data)
        from .onnx_graph import OnnxGraph

        for fault in self.model.check():
            if fault.code.startswith("external-data"):
                raise RunError(fault.message)
        return OnnxGraph(self.data, str(Path(file.path).parent))

    def run(self, feeds: Values, how: str = "") -> Values:
        self._tell(f"running {self.title}{how} in {self.graph.runtime}")
        try:
            return self.graph.run(feeds)
        except RunError as error:
            why = " ".join(str(error).split())
            raise Error(f"{self.graph.runtime} cannot run {self.title}{how}: {why}") from error


def matched_tensors(first: Subject, second: Subject) -> list[Matched]:
    with first.model._handle.using() as ours, second.model._handle.using() as theirs:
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
