"""The two models of a comparison, and what their structure says of each other."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from .._model import Model, load
from .._results import Error
from .graph import Graph, RunError, Values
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

    def as_onnx(self) -> Model:
        """Lowering keeps each tensor's name. What cannot be lowered is matched by its interface."""
        with suppress(Error):
            if self.model.format == "tflite":
                (lowered := load(self.data)).convert("onnx")
                return lowered
        return self.model


def matched_tensors(first: Subject, second: Subject) -> list[tuple[str, str, bool]]:
    models = first.model, second.model
    if first.model.format != second.model.format:
        models = first.as_onnx(), second.as_onnx()
    with models[0]._handle.using() as ours, models[1]._handle.using() as theirs:
        return ours.pair_values(theirs)


def sources_of_inputs(
    first: Graph, second: Graph, matched: list[tuple[str, str, bool]]
) -> dict[str, str]:
    """For each input of the second model, the first's tensor: by name, the matcher or place."""
    ours = [each.name for each in first.inputs]
    wanted = [each.name for each in second.inputs]
    sources = {name: name for name in wanted if name in ours}
    for a, b, is_proved in matched:
        if (
            is_proved
            and a in ours
            and b in wanted
            and b not in sources
            and a not in sources.values()
        ):
            sources[b] = a
    for name in wanted:
        if name not in sources and name in first.varying and name not in sources.values():
            sources[name] = name
    for a, b, _ in matched:
        if a in ours and b in wanted and b not in sources and a not in sources.values():
            sources[b] = a
    left = [name for name in ours if name not in sources.values()]
    right = [name for name in wanted if name not in sources]
    if right and len(left) != len(right):
        raise Error(f'nothing in the first model stands for the second\'s input "{right[0]}"')
    return sources | dict(zip(right, left, strict=False))
