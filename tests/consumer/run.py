"""Builds examples/consumer outside the checkout, with namekeep from a git URL.

Usage: python3 tests/consumer/run.py [BAZEL [STARTUP_OPTION]...]

With $PREBUILT_NAMEKEEP, the rules run that program, and the consumer does not build its own.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BAZEL = sys.argv[1:] or [str(ROOT / "bazelw")]
SYSTEM_LIBRARIES = re.compile(r"(ld-linux|lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+))[-.]")

PREBUILT = os.environ.get("PREBUILT_NAMEKEEP")
PREBUILT_RULE = """\
genrule(name = "namekeep", srcs = ["prebuilt"], outs = ["program"], cmd = "cp $< $@",
        executable = True, visibility = ["//visibility:public"])
"""

ZOO = """\
load("@namekeep//bazel:defs.bzl", "namekeep_check_test", "namekeep_fix")

namekeep_check_test(name = "faulty_test", srcs = glob(["**/*.onnx"]), data = glob(["**/*.bin"]))
namekeep_check_test(name = "unreadable_test", srcs = ["cut.tflite"])
namekeep_check_test(name = "profile_test", srcs = ["good.onnx"], data = ["good.bin"], profile = "c")
namekeep_fix(name = "fixed", srcs = glob(["**/*.onnx"]), data = glob(["**/*.bin"]))
namekeep_fix(name = "forgotten", srcs = ["good.onnx"])
namekeep_check_test(name = "fixed_test", srcs = [":fixed"], strict = True)
namekeep_fix(name = "refused", srcs = ["cut.tflite"])
"""


def field(number, payload):
    """A protobuf field of bytes."""
    size, length = len(payload), b""
    while size >= 0x80:
        length, size = length + bytes([size & 0x7F | 0x80]), size >> 7
    return bytes([number << 3 | 2]) + length + bytes([size]) + payload


def onnx_model(node_names, location=None):
    """A chain of Negs on a float initializer, which may lie in the file `location`."""
    names = [b"w"] + [b"v%d" % i for i in range(len(node_names))]
    graph = b"".join(
        field(1, field(1, names[i]) + field(2, names[i + 1]) + field(3, name) + field(4, b"Neg"))
        for i, name in enumerate(node_names)
    )
    data = field(9, b"1234")
    if location:
        data = field(13, field(1, b"location") + field(2, location)) + b"\x70\x01"
    graph += field(2, b"g") + field(5, b"\x10\x01" + field(8, b"w") + data)
    return b"\x08\x08" + field(7, graph + field(12, field(1, names[-1]))) + field(8, b"\x10\x12")


def output(*command, cwd=None):
    return subprocess.run(command, cwd=cwd, check=True, capture_output=True, text=True).stdout


def commit_working_tree(repository):
    """Makes a git repository of the files as they are now. Returns its commit."""
    listed = output("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in filter(None, listed.split("\0")):
        if (ROOT / name).exists():
            (repository / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, repository / name, follow_symlinks=False)
    if PREBUILT:
        shutil.copy(PREBUILT, repository / "cli/prebuilt")
        (repository / "cli/BUILD").write_text(PREBUILT_RULE)
    git = ["git", "-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=false"]
    for arguments in (["init"], ["add", "."], ["commit", "--message=test"]):
        output(*git, *arguments, cwd=repository)
    return output("git", "rev-parse", "HEAD", cwd=repository).strip()


class Consumer(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        commit = commit_working_tree(folder / "namekeep")
        cls.project = folder / "consumer"
        shutil.copytree(folder / "namekeep/examples/consumer", cls.project)
        remote = f'remote = "{(folder / "namekeep").as_uri()}", commit = "{commit}"'
        for name, rule, git_rule in (
            ("WORKSPACE", "local_repository", "git_repository"),
            ("MODULE.bazel", "local_path_override", "git_override"),
        ):
            text = (cls.project / name).read_text().replace("local.bzl", "git.bzl")
            text = text.replace(rule, git_rule).replace('path = "../.."', remote)
            (cls.project / name).write_text(text)
        # The rules build the program as a tool, and these models are too small to repay optimising.
        with (cls.project / ".bazelrc").open("a") as settings:
            settings.write("build --host_compilation_mode=fastbuild\n")

        cls.zoo = cls.project / "zoo"
        (cls.zoo / "big one").mkdir(parents=True)
        (cls.zoo / "BUILD").write_text(ZOO)
        (cls.zoo / "good.onnx").write_bytes(onnx_model([b"a/b"], b"good.bin"))
        (cls.zoo / "good.bin").write_bytes(b"5678")
        (cls.zoo / "other.onnx").write_bytes(onnx_model([b"n"]))
        (cls.zoo / "cut.tflite").write_bytes(b"\x20\0\0\0TFL3")
        (cls.zoo / "big one/it's.onnx").write_bytes(onnx_model([b"n", b"n"], b"weights.bin"))
        (cls.zoo / "big one/weights.bin").write_bytes(b"1234")
        cls.addClassCleanup(output, *BAZEL, "clean", "--expunge", cwd=cls.project)

    def bazel(self, *arguments, status=0):
        result = subprocess.run(
            [*BAZEL, *arguments], cwd=self.project, capture_output=True, text=True, check=False
        )
        self.assertEqual(result.returncode, status, result.stdout + result.stderr[-8000:])
        return result.stdout + result.stderr

    def test_runs_its_own_pass_and_generator(self):
        self.bazel("build", "//:net.onnx")
        shutil.copy(self.project / "bazel-bin/net.onnx", self.project / "in.onnx")
        self.assertIn(
            "\nact\nlayer_Relu\ny\n",
            "\n" + self.bazel("run", "//:tidy_model", "--", "in.onnx", "out.onnx"),
        )
        self.assertNotIn(b"Dropout", (self.project / "out.onnx").read_bytes())

    def test_is_still_the_example_of_each_release(self):
        lists = sorted(ROOT.glob("tests/releases/*/consumer.sha256"))
        output("sha256sum", "--check", *lists, cwd=ROOT / "examples/consumer")

    @unittest.skipIf(PREBUILT, "it builds all of the library")
    def test_adds_a_format_of_its_own(self):
        model = self.project / "net.steps"
        model.write_text("in x\nNeg t x\nAbs t t\nout t\n")
        self.bazel("run", "//own_format", "--", str(model), str(model), "fix")
        self.assertEqual(model.read_text(), "in x\nNeg t_1 x\nAbs t t_1\nout t\n")

    def test_tests_and_fuzzes_a_pass_of_its_own(self):
        self.bazel("test", "//fusions:fusions_test", "//fusions:fuzzer_test")

    @unittest.skipIf(PREBUILT, "it builds all of the library")
    def test_has_an_opt_of_its_own(self):
        self.assertIn("Fuse layers", self.bazel("run", "//fusions:opt", "--", "--list-passes"))

    def test_names_need_abseil_alone(self):
        query = "kind(cc_library, deps(@namekeep//names))"
        found = output(*BAZEL, "query", "--noimplicit_deps", query, cwd=self.project).split()
        self.assertEqual([each for each in found if not re.match("@+(namekeep|abseil)", each)], [])
        self.assertNotIn("@namekeep//ir:internal", found)

    def test_links_abseil_and_nothing_more(self):
        self.bazel("build", "//:tidy_model")
        program = self.project / "bazel-bin/tidy_model"
        needed = re.findall(r"NEEDED.*\[(.*)\]", output("readelf", "--dynamic", program))
        others = [name for name in needed if not SYSTEM_LIBRARIES.match(name)]
        self.assertEqual([name for name in others if not name.startswith("libabsl_")], [])
        # Generated ONNX classes live in these namespaces, so they can be linked beside ours.
        symbols = output("nm", "--demangle", program)
        self.assertIn("namekeep::ReadOnnxFile", symbols)
        self.assertIsNone(re.search(r"(?<![\w:])(onnx|google|re2|flatbuffers)::", symbols))

    def test_does_what_the_readme_says(self):
        readme = (ROOT / "README.md").read_text()
        rules = re.search(r"```starlark\n(.*?)```", readme, re.DOTALL)[1]
        for statement in rules.split("\n\n"):
            self.assertIn(statement, (self.project / "BUILD").read_text())
        commands = re.findall(r"^\.\./\.\./bazelw (.*)$", readme, re.MULTILINE)
        self.assertEqual(len(commands), 2)
        shutil.copy(ROOT / "examples/duplicate_names.onnx", self.project.parent)
        for command in commands:
            # The zoo's tests are meant to fail.
            self.bazel(*command.replace("//...", "//:all").split())
        self.assertIn(b"layer_Sigmoid", (self.project / "tidy.onnx").read_bytes())

    def test_the_tutorial_shows_the_example(self):
        files = "".join(path.read_text() for path in (self.project / "fusions").iterdir())
        tutorial = (ROOT / "docs/write_a_pass.md").read_text()
        blocks = re.findall(r"```(?:cpp|starlark)\n(.*?)```", tutorial, re.DOTALL)
        # The example has no options; tests/api/own_pass_test.cc has a pass with some.
        shown = [block for block in blocks if "struct Limits" not in block]
        self.assertEqual(len(shown), 6)
        for part in "\n".join(shown).split("\n\n"):
            self.assertIn(part, files)

    def test_check_fails_for_the_faulty_model_alone(self):
        log = self.bazel("test", "//zoo:faulty_test", status=3)
        self.assertIn('zoo/big one/it\'s.onnx: error: node name "n" is used twice', log)
        self.assertIn("fail the check: 1 of 3", log)

    def test_check_fails_for_an_unreadable_model_or_an_illegal_name(self):
        self.assertIn(
            "error: zoo/cut.tflite", self.bazel("test", "//zoo:unreadable_test", status=3)
        )
        self.assertIn("[illegal-name]", self.bazel("test", "//zoo:profile_test", status=3))

    def test_fix_writes_models_maps_and_data(self):
        log = self.bazel("build", "//zoo:fixed", "--output_groups=+name_maps,+reports")
        self.assertNotIn("external-data", log)
        fixed = self.project / "bazel-bin/zoo/fixed"
        self.assertEqual((fixed / "good.onnx").read_bytes(), onnx_model([b"a/b"], b"good.bin"))
        self.assertEqual(
            (fixed / "big one/it's.onnx").read_bytes(), onnx_model([b"n", b"n_1"], b"weights.bin")
        )
        self.assertFalse((fixed / "big one/weights.bin").is_symlink())
        self.assertEqual((fixed / "big one/weights.bin").read_bytes(), b"1234")
        self.assertIn("n_1", (fixed / "big one/it's.onnx.names.json").read_text())
        self.bazel("test", "//zoo:fixed_test")

    def test_fix_warns_of_data_that_is_not_declared(self):
        self.bazel("build", "//zoo:forgotten", "--output_groups=reports")
        report = self.project / "bazel-bin/zoo/forgotten/good.onnx.txt"
        self.assertIn("[external-data-missing]", report.read_text())
        self.assertNotIn(" /", report.read_text(), "an absolute path differs from run to run")

    def test_fix_fails_the_build_for_an_unreadable_model(self):
        self.assertIn("error: zoo/cut.tflite", self.bazel("build", "//zoo:refused", status=1))

    def test_each_model_has_an_action_without_the_others(self):
        query = 'mnemonic("Namekeep(Check|Fix)", //zoo:fixed + //zoo:faulty_test)'
        graph = json.loads(output(*BAZEL, "aquery", "--output=jsonproto", query, cwd=self.project))
        seen = [
            {word for word in action["arguments"] if re.match(r"zoo/.*\.(onnx|bin)$", word)}
            for action in graph["actions"]
        ]
        big = {"zoo/big one/it's.onnx", "zoo/big one/weights.bin"}
        # Data in a folder below a model may be that model's too, unless it is named after another.
        good = {"zoo/good.onnx", "zoo/good.bin", "zoo/big one/weights.bin"}
        other = {"zoo/other.onnx", "zoo/big one/weights.bin"}

        self.assertCountEqual(seen, [big, good, other] * 2)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1], verbosity=2)
