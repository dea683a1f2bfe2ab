"""The process that loads the runtimes and makes the comparison."""

from __future__ import annotations

import os
import pickle
import sys
import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import numpy as np

from .._results import ComparedTensor, Comparison, Error
from .graph import QUANTIZERS, Graph, Input, Values
from .guesses import judge_with_guesses
from .inputs import InputMaker, for_second
from .judge import Judge
from .outputs import has_nan, lost_outputs, remarks_on
from .pairs import Matched, Pair, Pairer, Run
from .process import Job
from .subject import Subject, matched_tensors, sources_of_inputs


def _quantized_range(graph: Graph, given: Input) -> tuple[float, float] | None:
    if given.name in graph.grids and given.dtype.kind in "iu":
        return graph.grids[given.name].range_in(given.dtype)
    for node in graph.readers[given.name]:
        if node.op in QUANTIZERS and (grid := graph.grids.get(node.outputs[0])):
            stored = graph.element_types[node.outputs[0]]
            return grid.range_in(np.dtype(stored)) if stored in np.sctypeDict else None
    return None


class Session:
    def __init__(self, job: Job, tell: Callable[[str], None]) -> None:
        self._job, self._tell = job, tell
        self._first, self._second = first, second = (
            Subject(job.first, tell),
            Subject(job.second, tell),
        )
        tell("matching the graphs")
        self._matched = matched_tensors(first, second)
        self._sources = sources_of_inputs(first.graph, second.graph, self._matched)
        self._partners = {self._sources[each.name]: each for each in second.graph.inputs}
        aliases = self._sources | {
            end.name: each.name
            for each in first.model.names(interface=True)
            for end in each.signatures
            if end.role == "input"
        }
        ranges = {
            name: found
            for name, each in self._partners.items()
            if (found := _quantized_range(second.graph, each))
        }
        self._inputs = InputMaker(job, first.graph, self._partners, aliases, ranges)

    def compare(self) -> Comparison:
        runs = self._first_runs()
        result = self._judge(*runs)
        feeds = {each.name: runs[0].values[each.name] for each in self._first.graph.inputs}
        # A calibration need not have seen a mask at work.
        is_plain = result.agrees and not any(row.quantized for row in result.tensors)
        if is_plain and (switched := self._inputs.other_switches(feeds)):
            with suppress(Error):
                again = self._judge(*self._run_both(switched))
                return result if again.agrees else again
        return result

    def _run_both(self, feeds: Values) -> tuple[Run, Run]:
        first, second = self._first, self._second
        ours = first.run(feeds)
        if any(has_nan(ours.get(name)) for name in first.graph.outputs):
            ours = first.run(self._inputs.without_signs(feeds))
        theirs = second.run(
            {
                each.name: for_second(first.graph, name, ours[name], second.graph, each)
                for name, each in self._partners.items()
            }
        )
        return Run(first.graph, ours), Run(second.graph, theirs)

    def _first_runs(self) -> tuple[Run, Run]:
        failures = []
        for feeds in self._inputs.attempts():
            try:
                return self._run_both(feeds)
            except Error as error:
                shapes = ", ".join(f"{name} {list(data.shape)}" for name, data in feeds.items())
                advice = "sizes, shapes or data can be given"
                failures.append(f"{error}\n  the inputs were {shapes or 'none'}; {advice}")
        raise Error(failures[0])

    def _pair(self, first: Run, second: Run) -> Pairer:
        self._tell("pairing tensors")
        pairer = Pairer(first, second)
        fed = [Matched(ours, theirs, "interface", [], []) for theirs, ours in self._sources.items()]
        for matched in fed + self._matched:
            pairer.add_matched(matched)
        pairer.add_by_data()
        pairer.add_guessed_outputs()
        return pairer

    def _judge(self, first: Run, second: Run) -> Comparison:
        def judged(pairs: list[Pair]) -> tuple[Judge, list[ComparedTensor]]:
            judge, how = Judge(first, second, pairs, self._job.tolerance), " layer by layer"
            own = self._first.run(judge.feeds[0], how), self._second.run(judge.feeds[1], how)
            self._tell(f"comparing {len(pairs)} tensors")
            return judge, judge.judge(*own)

        pairer = self._pair(first, second)
        rows = judge_with_guesses(pairer, judged, first.graph.outputs)
        unpaired = sum(map(first.is_comparable, first.graph.producers)) - len(rows)
        if all(row.agrees for row in rows):
            self._require_evidence(first, pairer)
        rows += lost_outputs(first, second, pairer)
        remarks = list(remarks_on(first, second, pairer.pairs))
        rows = [
            replace(
                row,
                name=self._first.old_names.get(row.name, row.name),
                other=self._second.old_names.get(row.other, row.other),
            )
            for row in rows
        ]
        diverging = next((row.name for row in rows if not row.agrees), None)
        return Comparison(diverging, rows, max(unpaired, 0), remarks)

    def _require_evidence(self, first: Run, pairer: Pairer) -> None:
        title = self._first.title
        outputs = [name for name in first.graph.outputs if first.is_comparable(name)]
        paired = [first.values[name] for name in outputs if pairer.has(name)]
        if not outputs:
            raise Error(f"no output of {title} is an array of numbers that it computes")
        if not paired:
            raise Error(f"no output of {title} could be paired with one of {self._second.title}")
        if all(has_nan(data) and np.isnan(data).all() for data in paired):
            raise Error(f"on these inputs, all outputs of {title} are NaN; give it real ones")


def main() -> None:
    # A runtime may print, so the answers get a descriptor of their own.
    with os.fdopen(os.dup(1), "wb") as answers:
        os.dup2(2, 1)

        def tell(answer: object) -> None:
            pickle.dump(answer, answers)
            answers.flush()

        warnings.simplefilter("ignore")
        try:
            tell(Session(pickle.load(sys.stdin.buffer), tell).compare())
        except Error as error:
            tell(error)
        except MemoryError:
            tell(Error("out of memory; smaller inputs, or a cut of both models, may fit"))
