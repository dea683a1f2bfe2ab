"""Usage: conformance.py NAMEKEEP CORPUS_DIR. Start it through ./run."""

import json
import pathlib
import sys
import tempfile

import canonical
import onnx
import renamings
import trials
from trials import call

VERDICTS = pathlib.Path(__file__).with_name("verdicts.py")
MODES = {
    "default": [],
    "keep-unnamed": ["--keep-unnamed"],
    "unique-model": ["--unique=model"],
}
CLEANUP = "sort,dce,eliminate-identities"
# Errors that these versions of both tools let pass.
SILENT_FAULTS = {"shadowed-initializer", "repeated-output", "duplicate-function"}


def verdicts_on(path):
    child = call(sys.executable, "-B", VERDICTS, path)
    lines = [line for line in child.stdout.splitlines() if line.startswith('{"checker"')]
    if not lines or child.returncode > 0:
        raise RuntimeError(f"no verdict on {path}: {child.stderr}")
    return json.loads(lines[-1])


def load(path):
    return onnx.load(path, load_external_data=False)


def read(path):
    return canonical.Canonical(load(path))


def broken_promises(before, after, mode, warnings):
    if not canonical.differs_in_names_only(before, after):
        yield "more than names changed"
    old, new = canonical.value_names(before), canonical.value_names(after)
    if any(old[value] != new[value] for value in before.pinned & old.keys() if old[value]):
        yield "a pinned name changed"
    if canonical.contested_values(after) - after.pinned and "ambiguous-default" not in warnings:
        yield "value names are still contested"
    may_change = old.keys() if mode == "unique-model" else canonical.contested_values(before)
    if any(old[value] != new[value] for value in old.keys() - may_change):
        yield "a value with no conflict was renamed"
    for names in after.node_names.values():
        named = [name for name in names if name or mode != "keep-unnamed"]
        if "" in named or len(set(named)) < len(named):
            yield "node names are missing or repeated"


def worse_verdicts(before, after):
    for judge, verdict in before.items():
        if judge.startswith("outputs") and after.get(judge) != verdict:
            yield f"{judge} differ"
        elif verdict == "accepts" and after.get(judge) != verdict:
            yield f"{judge} now says: {after.get(judge, 'crash')}"


def without_outputs(verdicts):
    return {
        judge: verdict for judge, verdict in verdicts.items() if not judge.startswith("outputs")
    }


class Trial:
    """One model, fixed in every mode and renamed in every way."""

    def __init__(self, namekeep, path):
        self.namekeep, self.path = namekeep, path
        self.verdicts = verdicts_on(path)
        self.model = read(path)
        self.facts = set()
        self.failures = []
        self.judged = {path.read_bytes(): self.verdicts}
        if self.verdicts != without_outputs(self.verdicts):
            self.facts.add("run, with bit-identical outputs")
        self.judge_check()
        for mode in MODES:
            with tempfile.TemporaryDirectory() as folder:
                self.failures += [
                    f"{mode}: {why}" for why in self.judge_fix(mode, pathlib.Path(folder))
                ]
        with tempfile.TemporaryDirectory() as folder:
            self.failures += [
                f"{CLEANUP}: {why}" for why in self.judge_cleanup(pathlib.Path(folder))
            ]
        for command in renamings.COMMANDS:
            with tempfile.TemporaryDirectory() as folder:
                self.failures += [
                    f"{command}: {why}"
                    for why in self.judge_renaming(command, pathlib.Path(folder))
                ]

    def verdicts_after(self, path, report):
        # An unchanged model that needs no other file would only be judged twice.
        data = path.read_bytes()
        if data not in self.judged or report["copied_files"]:
            self.judged[data] = verdicts_on(path)
        return self.judged[data]

    def judge_renaming(self, command, folder):
        renamed, back, name_map = folder / "new.onnx", folder / "back.onnx", folder / "map.json"
        outputs = ["-o", renamed, "--map-out", name_map, "--json"]
        there = call(self.namekeep, *command.split(), self.path, *outputs)
        undo = call(self.namekeep, "rename", renamed, "--map", name_map, "--reverse", "-o", back)
        if there.returncode or undo.returncode:
            yield f"failed: {there.stderr}{undo.stderr}"
            return
        if back.read_bytes() != self.path.read_bytes():
            yield "the reversed map does not give the original bytes"
        yield from renamings.broken_promises(command, load(self.path), load(renamed))
        report = json.loads(there.stdout)
        yield from worse_verdicts(self.verdicts, self.verdicts_after(renamed, report))
        if report["changed"]:
            self.facts.add(f"are changed by `{command}`")

    def judge_cleanup(self, folder):
        fixed, clean, again = (folder / name for name in ("f.onnx", "c.onnx", "a.onnx"))
        report = json.loads(call(self.namekeep, "fix", self.path, "-o", fixed, "--json").stdout)
        first = call(self.namekeep, "opt", fixed, "--passes", CLEANUP, "-o", clean)
        if first.returncode:
            if "closes a cycle" not in first.stderr or self.verdicts["checker"] == "accepts":
                yield f"failed: {first.stderr}"
            return
        call(self.namekeep, "opt", clean, "--passes", CLEANUP, "-o", again)
        if again.read_bytes() != clean.read_bytes():
            yield "a second run changed the model"
        before, after = load(fixed).graph, load(clean).graph
        if (before.input, before.output) != (after.input, after.output):
            yield "the interface changed"
        if clean.read_bytes() != fixed.read_bytes():
            self.facts.add(f"are changed by `{CLEANUP}`")
            yield from worse_verdicts(self.verdicts_after(fixed, report), verdicts_on(clean))

    def judge_check(self):
        check = call(self.namekeep, "check", "--json", self.path)
        if check.returncode == 1:
            self.facts.add("have errors by `check`")
            codes = {
                entry["code"] for entry in json.loads(check.stdout)["models"][0]["diagnostics"]
            }
            all_accept = set(without_outputs(self.verdicts).values()) == {"accepts"}
            if all_accept and not codes & SILENT_FAULTS:
                self.failures.append("check gives an error, but every tool accepts the model")
        elif check.returncode != 0:
            self.failures.append(f"check exits with {check.returncode}: {check.stderr}")

    def judge_fix(self, mode, folder):
        fixed, again = folder / "fixed.onnx", folder / "again.onnx"
        first = call(self.namekeep, "fix", self.path, "-o", fixed, "--json", *MODES[mode])
        second = call(self.namekeep, "fix", fixed, "-o", again, "--json", *MODES[mode])
        if first.returncode or second.returncode:
            yield f"fix failed: {first.stderr}{second.stderr}"
            return
        report, data = json.loads(first.stdout), fixed.read_bytes()
        if report["changed"] != (data != self.path.read_bytes()):
            yield "the report and the bytes disagree on whether anything changed"
        if json.loads(second.stdout)["changed"] or again.read_bytes() != data:
            yield "a second run changed the model"
        warnings = {entry["code"] for entry in report["diagnostics"]}
        if "conflicting-data" in warnings:
            # The binder of canonical.py knows only the file's order.
            call(self.namekeep, "fix", self.path, "-o", again, "--bind-in-order", *MODES[mode])
        yield from broken_promises(self.model, read(again), mode, warnings)

        after = self.verdicts_after(fixed, report)
        yield from worse_verdicts(self.verdicts, after)
        if mode == "default":
            self.facts |= {"are changed by `fix`"} if report["changed"] else set()
            self.facts |= {
                f"are newly accepted by {j}"
                for j, v in after.items()
                if v == "accepts" != self.verdicts.get(j)
            }


def main(namekeep, corpus):
    trials.run_all(
        "ONNX", trials.corpus_models(corpus, ".onnx"), lambda path: Trial(namekeep, path)
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
