"""Usage: tflite_conformance.py NAMEKEEP [CORPUS_DIR]. Start it through ./run."""

import collections
import json
import pathlib
import re
import sys
import tempfile

import tflite_models
import trials
from tflite_contents import Contents
from trials import call, unless

VERDICTS = pathlib.Path(__file__).with_name("litert_verdicts.py")
PREFIX = "rename --prefix p/ --kind value --kind graph"
FROM_SIGNATURE = "rename --from-signature"
SIGNATURE_PREFIX = "rename --prefix s_ --kind signature"
COMMANDS = ["fix", PREFIX, "legalize --profile c", "autoname", "anonymize"]
# A shorter name may well stand in weights or operator codes by chance.
TELLING_BYTES = 10


def verdicts_on(path):
    lines = call(sys.executable, "-B", VERDICTS, path).stdout.splitlines()
    lines = [line for line in lines if line.startswith('{"loads"')]
    if not lines:
        raise RuntimeError(f"no verdict on {path}")
    return {judge: verdict for judge, verdict in json.loads(lines[-1]).items() if verdict}


def with_prefixed_outputs(verdicts):
    signatures = {
        key: {"s_" + name: digest for name, digest in outputs.items()}
        for key, outputs in verdicts.get("signatures", {}).items()
    }
    return {**verdicts, "signatures": signatures} if signatures else verdicts


def judge_fix(before, after):
    for old, new in zip(before.tensor_names, after.tensor_names, strict=True):
        yield from unless(all(new) and len(set(new)) == len(new), "names are missing or repeated")
        counts = collections.Counter(old)
        kept = all(
            was == now for was, now in zip(old, new, strict=True) if counts[was] == 1 and was
        )
        yield from unless(kept, "a name with no conflict changed")
    yield from unless(all(after.graph_names), "a subgraph has no name")


def judge_names(command, before, after):
    old = before.all_tensor_names() + before.graph_names
    new = after.all_tensor_names() + after.graph_names
    signature_names = [
        (graph, tensor, (b"s_" if command == SIGNATURE_PREFIX else b"") + name)
        for graph, tensor, name in before.signature_names
    ]
    if command == "anonymize":
        old += [name for _, _, name in before.signature_names]
        new += [name for _, _, name in after.signature_names]
    else:
        yield from unless(after.signature_names == signature_names, "wrong signature names")
    if command == "fix":
        yield from judge_fix(before, after)
        return
    yield from unless(list(map(bool, old)) == list(map(bool, new)), "a name came or went")
    if command == PREFIX:
        yield from unless(new == [name and b"p/" + name for name in old], "a prefix is missing")
    elif command == SIGNATURE_PREFIX:
        yield from unless(new == old, "a tensor's name changed")
    elif command == FROM_SIGNATURE:
        exposed = {(g, t): name for g, t, name in reversed(before.signature_names)}
        wanted = [
            [exposed.get((g, t), name) for t, name in enumerate(names)]
            for g, names in enumerate(before.tensor_names)
        ]
        yield from unless(after.tensor_names == wanted, "the names are not the signatures'")
    elif command.startswith("legalize"):
        legal = all(re.fullmatch(rb"(?!\d)\w*", name) for name in new)
        yield from unless(legal, "a name is still illegal")
    elif command == "anonymize":
        yield from unless(set(old) & set(new) <= {b""}, "an old name is left")


def with_unnamed_outputs(verdicts):
    signatures = verdicts.get("signatures", {}).values()
    return {**verdicts, "signatures": sorted(sorted(each.values()) for each in signatures)}


def judge_erasure(before, after, data, report):
    yield from unless(after.rest_but_texts == before.rest_but_texts, "more than text changed")
    texts = [text[:40] for text in after.texts if not re.fullmatch(rb"[sm]\d+_*", text)]
    yield from unless(not texts and after.files is None, f"text or a zip is left: {texts}")
    left = {
        name
        for name in before.all_tensor_names() + before.graph_names
        if len(name) >= TELLING_BYTES and name in data
    }
    warned = any(entry["code"] == "may-leak" for entry in report["diagnostics"])
    yield from unless(warned or not left, f"old names remain with no warning: {sorted(left)[:3]}")


class Trial:
    """One model, fixed and renamed in every way."""

    def __init__(self, namekeep, path):
        self.namekeep, self.path = namekeep, path
        self.data = path.read_bytes()
        self.before = Contents(self.data)
        self.verdicts = verdicts_on(path)
        facts = {
            "loads": "load in LiteRT",
            "outputs": "run, with bit-identical outputs",
            "signatures": "run through signatures, with bit-identical outputs",
        }
        self.facts = {facts[judge] for judge in self.verdicts}
        self.facts |= {"have a zip"} if self.before.files is not None else set()
        self.failures = list(self.judge_check())
        commands = COMMANDS if self.before.all_tensor_names() else ["fix"]
        if self.before.signature_names:
            commands = [*commands, FROM_SIGNATURE, SIGNATURE_PREFIX]
        for command in commands:
            with tempfile.TemporaryDirectory() as folder:
                failures = self.judge(command, pathlib.Path(folder))
                self.failures += [f"{command}: {why}" for why in failures]

    def judge_check(self):
        faulty = any(not all(n) or len(set(n)) < len(n) for n in self.before.tensor_names)
        self.facts |= {"have errors by `check`"} if faulty else set()
        status = call(self.namekeep, "check", self.path).returncode
        yield from unless(status == int(faulty), f"check exits with {status}")

    def judge(self, command, folder):
        renamed, back, name_map = folder / "new", folder / "back", folder / "map.json"
        outputs = ["-o", renamed, "--map-out", name_map, "--json"]
        there = call(self.namekeep, *command.split(), self.path, *outputs)
        if command == PREFIX and not any(self.before.all_tensor_names() + self.before.graph_names):
            yield from unless("matches nothing" in there.stderr, "there was no name to prefix")
            return
        undo = call(self.namekeep, "rename", renamed, "--map", name_map, "--reverse", "-o", back)
        if there.returncode or undo.returncode:
            yield f"failed: {there.stderr}{undo.stderr}"
            return
        report, data = json.loads(there.stdout), renamed.read_bytes()
        after = Contents(data)
        yield from unless(report["changed"] == (data != self.data), "the report is wrong")
        yield from unless(after.alignments == self.before.alignments, "a buffer lost alignment")
        yield from unless(after.files_for_java == after.files, "the zip's offsets are wrong")
        yield from judge_names(command, self.before, after)
        if command == "anonymize":
            yield from judge_erasure(self.before, after, data, report)
        else:
            yield from unless(after.rest == self.before.rest, "more than names changed")
            yield from unless(after.files == self.before.files, "the zip's files changed")
        if command == "fix":
            # A field that `fix` had to add stays, empty.
            restored = Contents(back.read_bytes())
            yield from unless(vars(restored) == vars(self.before), "the map does not lead back")
            again = call(self.namekeep, "fix", renamed, "--dry-run", "--json")
            yield from unless(not json.loads(again.stdout)["changed"], "a second run changes it")
        else:
            yield from unless(back.read_bytes() == self.data, "the map does not lead back")
        if report["changed"]:
            self.facts.add(f"are changed by `{command}`")
            wanted, found = self.verdicts, verdicts_on(renamed)
            if command == SIGNATURE_PREFIX:
                wanted = with_prefixed_outputs(wanted)
            elif command == "anonymize":
                wanted, found = with_unnamed_outputs(wanted), with_unnamed_outputs(found)
            yield from unless(found == wanted, "LiteRT's results differ")


def main(namekeep, corpus=None):
    with tempfile.TemporaryDirectory() as folder:
        for name, data in tflite_models.models().items():
            pathlib.Path(folder, name).write_bytes(data)
        own = sorted(pathlib.Path(folder).iterdir())
        if any(len(verdicts_on(path)) < 3 for path in own):
            sys.exit("LiteRT does not run the models that were made for it")
        trials.run_all("TFLite, own models", own, lambda path: Trial(namekeep, path))
    if corpus is not None:
        paths = trials.corpus_models(corpus, ".tflite", ".circle")
        trials.run_all("TFLite and Circle", paths, lambda path: Trial(namekeep, path))


if __name__ == "__main__":
    main(*sys.argv[1:])
