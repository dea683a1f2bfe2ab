"""Splits a comparison into pairs of graphs: one for each signature, or each call of a module."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterator, Mapping

from .._results import Diagnostic, Error
from .findings import Part
from .graph import Graph
from .pairing.pairs import Matched
from .process import Job
from .subject import Subject, carry_state, matched_tensors, sources_of_inputs


class Parts:
    def __init__(self, job: Job, tell: Callable[[str], None]) -> None:
        self._job, self._tell = job, tell
        self._first = None if job.first.is_trace else Subject(job.first, tell)
        self._second = Subject(job.second, tell)
        subjects = [each for each in (self._first, self._second) if each]
        self.gaps = [each.defect for each in subjects if each.defect]
        self.old_names: list[Mapping[str, str]] = [
            each.old_names if each else {} for each in (self._first, self._second)
        ]
        self.remarks: list[Diagnostic] = []
        self._keys = self._chosen_signatures(subjects)

    def _chosen_signatures(self, subjects: list[Subject]) -> list[str | None]:
        """None stands for the first graph of each."""
        chosen = self._job.signature
        known = list(dict.fromkeys(key for each in subjects for key in each.signatures))
        several = [each for each in subjects if len(each.signatures) > 1]
        if chosen is not None:
            for each in several or ([] if chosen in known else subjects):
                if chosen not in each.signatures:
                    keys = list(each.signatures) or "none"
                    raise Error(f'{each.title} has no signature "{chosen}"; it has {keys}')
            return [chosen]
        if not several:
            return [None]
        shared = [key for key in known if all(key in each.signatures for each in subjects)]
        if len(subjects) == 1 or not shared:
            return [self._exported_signature(several[0], subjects)]
        for key in known:
            if key not in shared:
                self.gaps.append(f'only one of the models has the signature "{key}"')
        return list(shared)

    def _exported_signature(self, subject: Subject, subjects: list[Subject]) -> str | None:
        """An ONNX model can stand for one signature only, and its outputs' names tell which."""
        others = [each.output_names() for each in subjects if each.format == "onnx"]
        wanted = set().union(*(names for each in others for names in each.values()))
        keys = [key for key, names in subject.output_names().items() if wanted and wanted <= names]
        text = f"of the signatures {list(subject.signatures)}, only"
        if len(keys) != 1:
            self.gaps.append(f"{text} the first was compared; choose one")
            return None
        message = f'{text} "{keys[0]}" is in the other model'
        self.remarks.append(Diagnostic("warning", "not-compared", keys[0], message, (), ""))
        return keys[0]

    def __iter__(self) -> Iterator[Part]:
        for key in self._keys:
            yield from self._of_files(self._first, key) if self._first else self._of_module(key)

    def _of_files(self, subject: Subject, key: str | None) -> Iterator[Part]:
        models = subject.model(key), self._second.model(key)
        self._tell("matching the graphs")
        matched = matched_tensors(*models)
        # Each maps its file, and what was read of that would stay in memory.
        del models
        first, aliases = subject.graph(key)
        second, _ = self._second.graph(key)
        carry_state(first, second)
        sources = sources_of_inputs(first, second, matched)
        yield Part(key or "", (first, second), matched, sources, sources | aliases, self._job)

    def _of_module(self, key: str | None) -> Iterator[Part]:
        from .runtimes.torch_graph import load_calls

        second, aliases = self._second.graph(key)
        for first in load_calls(self._job.first.path):
            job = dataclasses.replace(self._job, inputs=[dict(first.feeds.items())])
            by_name = [
                Matched(ours, theirs, "interface", [], [])
                for key, ours in first.keys.items()
                if (theirs := aliases.get(key, key)) in second.outputs
            ]
            yield Part("", (first, second), by_name, _arguments(first, second, aliases), {}, job)


def _arguments(first: Graph, second: Graph, aliases: Mapping[str, str]) -> dict[str, str]:
    """For each input of an export, the module's argument: by their names, or else their places."""
    ours, theirs = ([each.name for each in graph.inputs] for graph in (first, second))
    by_place = {f"args_{place}": name for place, name in enumerate(ours)}
    sources = {name: name for name in theirs if name in ours}
    for alias, name in aliases.items():
        if name in theirs and (found := alias if alias in ours else by_place.get(alias)):
            sources.setdefault(name, found)
    left = [name for name in theirs if name not in sources]
    free = [name for name in ours if name not in sources.values()]
    if len(left) < len(free):  # An exporter may drop what is not read.
        free = [name for name in free if first.readers[name]]
    if left and len(left) != len(free):
        raise Error(f"the module is called with {ours}, but the second model takes {theirs}")
    return sources | dict(zip(left, free, strict=False))
