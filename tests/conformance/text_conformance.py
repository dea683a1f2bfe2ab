"""Usage: text_conformance.py NAMEKEEP CORPUS_DIR. Start it through ./run."""

import collections
import json
import pathlib
import re
import sys
import tempfile

import trials
from trials import call, unless

VALUE_KINDS = {"input", "output", "initializer", "variable", "value", "undefined"}
BLOB = re.compile(r'^\s*(?:external_|control_)?(?:input|output): ".*"$', re.MULTILINE)


class Trial:
    """One model, printed as IR text and parsed back; a net goes round its other trips too."""

    def __init__(self, namekeep, path):
        self.namekeep, self.path, self.facts = namekeep, path, set()
        with tempfile.TemporaryDirectory() as folder:
            self.folder = pathlib.Path(folder)
            try:
                self.failures = list(self.judge_text())
                if path.suffix in {".pb", ".pbtxt"}:
                    self.failures += self.judge_net()
            except RuntimeError as error:
                self.failures = [str(error)]

    def run(self, *arguments):
        result = call(self.namekeep, *arguments)
        if result.returncode:
            raise RuntimeError(result.stderr)
        return result.stdout

    def write(self, command, source, name, *more):
        self.run(command, source, "-o", self.folder / name, *more)
        return self.folder / name

    def rows(self, path, kinds):
        rows = json.loads(self.run("list", path, "--json"))["names"]
        return [row for row in rows if row["kind"] in kinds]

    def names(self, path, kinds):
        return [row["name"] for row in self.rows(path, kinds)]

    def judge_text(self):
        text = self.write("convert", self.path, "first.ir")
        again = self.write("convert", text, "second.ir")
        yield from unless(text.read_bytes() == again.read_bytes(), "printing is no fixed point")
        yield from unless(
            self.rows(text, {"node"}) == self.rows(self.path, {"node"}), "the nodes differ"
        )
        old, new = self.rows(self.path, VALUE_KINDS), self.rows(text, VALUE_KINDS)
        counts = collections.Counter(row["name"] for row in old)
        yield from unless(len(old) == len(new), "values came or went")
        for before, after in zip(old, new, strict=False):
            if not before["name"] or counts[before["name"]] > 1:
                after["name"] = before["name"]
            yield from unless(before == after, f"{before} became {after}")
        if self.path.suffix == ".ir":
            self.facts.add("are IR text, with every name as written")
            names = [re.findall(r"%[\w.]+", path.read_text()) for path in (self.path, text)]
            yield from unless(names[0] == names[1], "the names are not as written")

    def judge_net(self):
        self.facts.add("are nets that come back from text, a prefix and IR text")
        binary = self.write("convert", self.path, "net.pb")
        if self.path.suffix == ".pb":
            yield from unless(binary.read_bytes() == self.path.read_bytes(), "the bytes differ")
        text = self.write("convert", binary, "net.pbtxt")
        name_map = self.folder / "map.json"
        renamed = self.write("rename", binary, "p.pb", "--prefix", "p/", "--map-out", name_map)
        undone = self.write("rename", renamed, "undone.pb", "--map", name_map, "--reverse")
        for other in (self.write("convert", text, "from_text.pb"), undone):
            yield from unless(other.read_bytes() == binary.read_bytes(), f"{other.name} differs")

        from_ir = self.write("convert", self.folder / "first.ir", "from_ir.pbtxt")
        fixed = self.write("fix", binary, "fixed.pbtxt", "--keep-unnamed")
        blobs = [BLOB.findall(path.read_text()) for path in (from_ir, fixed)]
        yield from unless(blobs[0] == blobs[1], "IR text and `fix` name the blobs differently")
        ends = [self.names(path, {"input", "output"}) for path in (binary, from_ir)]
        yield from unless(ends[0] == ends[1], "the interface changed")


def main(namekeep, corpus):
    paths = trials.corpus_models(corpus, *trials.SUFFIXES)
    trials.run_all("IR text and NetDef", paths, lambda path: Trial(namekeep, path))


if __name__ == "__main__":
    main(*sys.argv[1:])
