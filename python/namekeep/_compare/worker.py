"""The process that loads the runtimes and makes the comparison."""

from __future__ import annotations

import os
import pickle
import sys
import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from .._model import Model, load
from .._results import ComparedTensor, Comparison, Diagnostic, Error
from .graph import Graph, Input, RunError, Values
from .guesses import judge_with_guesses
from .inputs import InputMaker, for_second
from .judge import Judge
from .pairs import Pair, Pairer, Run
from .process import Job, ModelFile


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


def _matched(first: Subject, second: Subject) -> list[tuple[str, str, bool]]:
    models = first.model, second.model
    if first.model.format != second.model.format:
        models = first.as_onnx(), second.as_onnx()
    with models[0]._handle.using() as ours, models[1]._handle.using() as theirs:
        return ours.pair_values(theirs)


def _sources_of_inputs(
    first: Graph, second: Graph, matched: list[tuple[str, str, bool]]
) -> dict[str, str]:
    """For each input of the second model, the first's tensor: by the matcher, name or place."""
    ours = [each.name for each in first.inputs]
    wanted = [each.name for each in second.inputs]
    sources = {b: a for a, b, is_proved in matched if is_proved and a in ours and b in wanted}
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


def _run_both(
    job: Job, first: Subject, second: Subject, sources: dict[str, str]
) -> tuple[Run, Run]:
    partners: dict[str, Input] = {sources[each.name]: each for each in second.graph.inputs}
    aliases = sources | {
        end.name: each.name
        for each in first.model.names(interface=True)
        for end in each.signatures
        if end.role == "input"
    }
    failures = []
    for feeds in InputMaker(job, first.graph, partners, aliases).attempts():
        try:
            ours = first.run(feeds)
            theirs = second.run(
                {
                    each.name: for_second(first.graph, name, ours[name], second.graph, each)
                    for name, each in partners.items()
                }
            )
            return Run(first.graph, ours), Run(second.graph, theirs)
        except Error as error:
            shapes = ", ".join(f"{name} {list(data.shape)}" for name, data in feeds.items())
            failures.append(
                f"{error}\n  the inputs were {shapes or 'none'}; sizes, shapes or data can be given"
            )
    raise Error(failures[0])


def _warning(code: str, name: str, message: str) -> Diagnostic:
    return Diagnostic("warning", code, name, message, (), "")


def compare(job: Job, tell: Callable[[str], None]) -> Comparison:
    first, second = Subject(job.first, tell), Subject(job.second, tell)
    tell("matching the graphs")
    matched = _matched(first, second)
    sources = _sources_of_inputs(first.graph, second.graph, matched)
    runs = _run_both(job, first, second, sources)

    tell("pairing tensors")
    pairer = Pairer(*runs)
    for ours, theirs in [
        *((a, b) for b, a in sources.items()),
        *((a, b) for a, b, is_proved in matched if is_proved),
    ]:
        pairer.add(pairer.make(ours, theirs))
    pairer.consider((a, b) for a, b, is_proved in matched if not is_proved)
    pairer.consider((name, name) for name in first.graph.producers)
    pairer.add_by_data()
    pairer.add_outputs()

    def judged(pairs: list[Pair]) -> tuple[Judge, list[ComparedTensor]]:
        judge, how = Judge(*runs, pairs, job.tolerance), " layer by layer"
        own = first.run(judge.feeds[0], how), second.run(judge.feeds[1], how)
        tell(f"comparing {len(pairs)} tensors")
        return judge, judge.judge(*own)

    rows = judge_with_guesses(pairer, judged)
    diverging = next((row for row in rows if not row.agrees), None)
    left_out = [name for name in first.graph.outputs if not pairer.has(name)]
    if not rows or (not diverging and len(left_out) == len(first.graph.outputs)):
        what = "output" if rows else "tensor"
        raise Error(f"no {what} of {first.title} could be paired with one of {second.title}")
    remarks = [
        _warning("not-compared", name, f'the output "{name}" has no partner, and was not compared')
        for name in left_out
    ]
    for name in first.graph.outputs:
        data = runs[0].values.get(name)
        if data is not None and data.dtype.kind == "f" and np.isnan(data).any():
            remarks.append(
                _warning("not-finite", name, f'on these inputs the first model\'s "{name}" has NaN')
            )
    unpaired = sum(map(runs[0].is_comparable, first.graph.producers)) - len(rows)
    rows = [
        replace(
            row,
            name=first.old_names.get(row.name, row.name),
            other=second.old_names.get(row.other, row.other),
        )
        for row in rows
    ]
    return Comparison(
        next((row.name for row in rows if not row.agrees), None), rows, unpaired, remarks
    )


def main() -> None:
    # A runtime may print, so the answers get a descriptor of their own.
    with os.fdopen(os.dup(1), "wb") as answers:
        os.dup2(2, 1)

        def tell(answer: object) -> None:
            pickle.dump(answer, answers)
            answers.flush()

        warnings.simplefilter("ignore")
        try:
            tell(compare(pickle.load(sys.stdin.buffer), tell))
        except Error as error:
            tell(error)
        except MemoryError:
            tell(Error("out of memory; smaller inputs, or a cut of both models, may fit"))
