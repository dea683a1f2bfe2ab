"""Compares one graph of each model, and says what was found."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from .._results import Diagnostic, Error
from .graph import Graph, RunError, Values
from .inputs.feeding import second_inputs
from .inputs.samples import Choice, InputMaker
from .judging.judge import Tally
from .judging.rewrites import settled
from .judging.trial import SideError, Subjects, Trial
from .pairing.gather import gather_pairs, judged_outputs
from .pairing.pairs import Matched, Pair, share_scales
from .pairing.survey import Survey
from .process import Job

_BRANCHES = {"If", "IF", "Loop", "WHILE"}


@dataclass
class Part:
    """A graph of each model: those of one signature, or those of one call of a module."""

    signature: str
    graphs: tuple[Graph, Graph]
    matched: list[Matched]
    sources: dict[str, str]  # For each input of the second, the first's tensor.
    aliases: dict[str, str]  # Further names of the first's inputs.
    job: Job


@dataclass
class Findings:
    part: Part
    tallies: dict[Pair, Tally]
    are_given: bool
    sample_count: int
    lost_outputs: list[str]
    unpaired: int
    gaps: list[str]  # What stands in the way of agreement, though it shows no fault.
    remarks: list[Diagnostic]


def _warning(code: str, name: str, text: str) -> Diagnostic:
    return Diagnostic("warning", code, name, f'"{name}" {text}', (), "")


def _excuse_outputs(trial: Trial, min_snr: float) -> None:
    """Where all layers round alike, a single step can grow from layer to layer.

    But such layers can also hide a fault, beside a far larger value or a mask. That one lasts when
    nothing is rounded.
    """
    tallies = trial.tallies.values()
    are_alike = all(each.is_alike and not each.is_wrong for each in tallies)
    if not (are_alike and any(each.is_rounded for each in tallies)):
        return
    unrounded = functools.cache(trial.without_rounding)
    for pair, tally in trial.tallies.items():
        if pair.is_output:
            tally.is_excused = (not tally.other_shape and tally.whole.snr_db >= min_snr) or (
                unrounded()[pair].count > 0 and unrounded()[pair].snr_db >= min_snr
            )


class _Examination:
    def __init__(self, part: Part, tell: Callable[[str], None]) -> None:
        self._part, self._tell = part, tell
        self._titles = part.job.first.title, part.job.second.title
        first, second = part.graphs
        for theirs, ours in part.sources.items():
            share_scales(first, ours, second, theirs)
        self._inputs = InputMaker(part.job, part.graphs, part.sources, part.aliases)
        self._gaps: list[str] = []

    def _failure(self, side: int, error: Exception, feeds: Values) -> str:
        shapes = ", ".join(f"{name} {list(data.shape)}" for name, data in feeds.items())
        return (
            f"{self._part.graphs[side].runtime} cannot run {self._titles[side]} {error}\n"
            f"  the inputs were {shapes or 'none'}; sizes, shapes or data can be given"
        )

    def _survey_first(self, place: int, failures: list[str]) -> tuple[Choice, Survey] | None:
        graph, found = self._part.graphs[0], None
        self._tell(f"running {self._titles[0]} in {graph.runtime}")
        for choice in Choice(place), Choice(place, is_positive=True):
            feeds = next(self._inputs.samples(choice))
            try:
                found = choice, Survey(graph, feeds, self._part.sources.values())
            except RunError as error:
                failures.append(self._failure(0, error, feeds))
            if self._inputs.are_given or (found and not found[1].outputs_with_nan()):
                break
        return found

    def _surveys(self) -> tuple[Choice, Survey, Survey]:
        """With the first sizes at which both run."""
        (first, second), failures = self._part.graphs, list[str]()
        for place in range(self._inputs.choice_count):
            if not (found := self._survey_first(place, failures)):
                if "is not a registered" in failures[-1]:  # No size helps.
                    break
                continue
            choice, ours = found
            self._tell(f"running {self._titles[1]} in {second.runtime}")
            feeds = second_inputs(first, ours.results, second, self._part.sources)
            try:
                return choice, ours, Survey(second, feeds)
            except RunError as error:
                self._gaps.append(self._failure(1, error, feeds))
        raise Error((self._gaps + failures)[0])

    def _trial(self, choice: Choice, ours: Survey, theirs: Survey) -> Trial:
        part, (first, second) = self._part, self._part.graphs
        self._tell("pairing tensors")
        gather = functools.partial(gather_pairs, ours, theirs, part.matched, part.sources)
        pairs = gather(expects_fault=False).by_first.values()
        if not any(pair.is_output for pair in pairs):
            raise Error("no output of {} could be paired with one of {}".format(*self._titles))
        for pair in pairs:
            nodes = first.producers.get(pair.first), second.producers.get(pair.second)
            if nodes[0] and nodes[1]:
                first.inform(nodes[0], second, nodes[1])
        samples = functools.partial(self._inputs.samples, choice)
        subjects = Subjects(part.graphs, part.sources, samples, part.job.tolerance, self._tell)
        try:
            trial = Trial(subjects, pairs)
            if any(tally.is_wrong for tally in trial.tallies.values()):
                more = gather(expects_fault=True).by_first.values()
                if {pair.matched[:3] for pair in more} != {pair.matched[:3] for pair in pairs}:
                    trial = Trial(subjects, more)
            return settled(subjects, trial)
        except SideError as error:
            raise Error(self._failure(error.side, error, next(samples()))) from error

    def findings(self) -> Findings:
        part, (first, second) = self._part, self._part.graphs
        choice, ours, theirs = self._surveys()
        trial = self._trial(choice, ours, theirs)
        # A reference that is quantised too shows what the ranges are for.
        should_fit = self._inputs.are_given or any(
            map(first.storage, first.grids.keys() - first.weights)
        )
        for span, *others in trial.ranges.faults(trial.gain_of, should_fit=should_fit):
            if others or span.is_slight or span.layer.pair not in trial.tallies:
                self._gaps.append(f"{span}; its calibration may have had too few samples")
            else:
                trial.tallies[span.layer.pair].why = str(span)
        for name in sorted(self._inputs.random_names - set(part.sources.values())):
            if first.readers[name]:
                self._gaps.append(f'the second model has no input for "{name}", which was guessed')
        for pair, tally in trial.tallies.items():
            self._weigh(pair, tally)
        _excuse_outputs(trial, part.job.min_snr)
        is_paired = {pair.second for pair in trial.tallies if pair.is_output}
        for name in judged_outputs(second, first):
            if name not in is_paired:
                self._gaps.append(f'nothing in the first model stands for the output "{name}"')
        is_paired = {pair.first for pair in trial.tallies if pair.is_output}
        is_paired |= first.optional_outputs
        lost = [name for name in judged_outputs(first, second) if name not in is_paired]
        ends = set(first.possible_rows())
        unpaired = len(ends - {pair.first for pair in trial.tallies} - set(lost))
        return Findings(
            part,
            trial.tallies,
            self._inputs.are_given,
            trial.sample_count,
            lost,
            unpaired,
            self._gaps,
            list(self._remarks(ours, trial.tallies)),
        )

    def _weigh(self, pair: Pair, tally: Tally) -> None:
        """Settles what needs all samples."""
        name = self._part.graphs[0].title_of(pair.first)
        if self._inputs.are_given:
            tally.why = tally.rounded_away or tally.why
        elif tally.rounded_away:
            self._gaps.append(f'at "{name}", on random inputs, {tally.rounded_away}')
        change = tally.weights.first_change
        if change and not tally.why and any(node.op in _BRANCHES for node in tally.layer.nodes[0]):
            self._gaps.append(f'at "{name}", {change}, perhaps in a branch that did not run')
        if tally.failure:
            self._gaps.append(f'the layer of "{name}" could not be run alone, {tally.failure}')
        if pair.is_output and not (tally.whole.count or tally.other_shape):
            self._gaps.append(f'on these inputs, the output "{name}" is empty or all NaN')

    def _remarks(self, survey: Survey, pairs: Mapping[Pair, Tally]) -> Iterator[Diagnostic]:
        first, second = self._part.graphs
        fed = {ours: theirs for theirs, ours in self._part.sources.items()}
        outputs = {pair.first: pair.second for pair in pairs if pair.is_output}
        our_inputs, their_inputs = ([each.name for each in g.inputs] for g in (first, second))
        for noun, ours, theirs, partners in (
            ("input", our_inputs, their_inputs, fed),
            ("output", first.outputs, second.outputs, outputs),
        ):
            for place, name in enumerate(ours):
                partner = partners.get(name, name)
                if partner != name and partner not in theirs[place : place + 1]:
                    text = f'goes with "{partner}", which is {noun} {theirs.index(partner)}'
                    yield _warning("other-place", name, f"is {noun} {place}, but {text}")
        for pair, tally in pairs.items():
            if pair.is_output and tally.is_moved_unseen:
                text = "has the same shape in both models, but its axes in another order"
                yield _warning("other-layout", first.title_of(pair.first), text)
        for name in survey.outputs_with_nan():
            yield _warning("not-finite", name, "has NaN on these inputs, which was not compared")


def examine(part: Part, tell: Callable[[str], None]) -> Findings:
    return _Examination(part, tell).findings()
