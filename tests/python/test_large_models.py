"""The program on a model that is large enough for a second thread."""

import json
import re
import subprocess
from pathlib import Path

import onnx
import pytest
import samples

NODES = 70_000
# A thread's stack then does not fit into the address space, so none can start.
NO_THREADS = "ulimit -s 8000000 -v 4000000 || exit 77;"


def shell(script):
    return subprocess.run(["bash", "-c", script], capture_output=True, text=True, check=False)


@pytest.fixture(scope="module")
def original():
    model = samples.chain(NODES)
    odd = ["/", '"', "\\", "\u5f20", "\n", " ", "."]

    def spelled(name):
        if not name.startswith("t"):
            return name
        number = int(name[1:])
        # Pairs of these become one C identifier.
        return f"{'layer' * (number // 2 % 9)}{odd[number % len(odd)]}{number // 2}"

    for number, node in enumerate(model.graph.node):
        node.input[0], node.output[0] = spelled(node.input[0]), spelled(node.output[0])
        node.name = f"block/{number % 50_000}"
    return model.SerializeToString()


@pytest.fixture(autouse=True)
def large(folder, original):
    (folder / "large.onnx").write_bytes(original)


def there_and_back(limits, stem):
    run = shell(
        f"{limits} namekeep legalize large.onnx --profile c -o {stem}.onnx --map-out {stem}.json &&"
        f" namekeep rename {stem}.onnx --map {stem}.json --reverse -o {stem}.back.onnx"
    )
    if run.returncode == 77:
        pytest.skip("the limit on stacks cannot be raised")
    assert run.returncode == 0, run.stderr
    return [Path(stem + end).read_bytes() for end in (".onnx", ".json", ".back.onnx")]


def test_the_map_says_what_was_done_and_leads_back(original):
    legal, text, back = there_and_back("", "out")
    assert back == original
    old, new = (
        [node.output[0] for node in onnx.load_from_string(data).graph.node]
        for data in (original, legal)
    )
    assert len(set(new)) == NODES
    assert all(re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII) for name in new)
    entries = json.loads(text)["renames"]
    mapped = {entry["old"]: entry["new"] for entry in entries if entry["kind"] == "value"}
    assert [mapped.get(name, name) for name in old] == new


def test_one_thread_writes_the_same_bytes():
    assert there_and_back(NO_THREADS, "one") == there_and_back("", "two")


def test_a_write_that_fails_on_the_other_thread_leaves_the_old_file():
    Path("old.onnx").write_text("old")
    run = shell("ulimit -f 1500; namekeep rename large.onnx --prefix p_ -o old.onnx")
    assert (run.returncode, Path("old.onnx").read_text()) == (2, "old")
    assert "File too large" in run.stderr


def test_a_fault_late_in_a_map_is_placed():
    lines = there_and_back("", "out")[1].decode().split("\n")
    lines[NODES] = lines[NODES].replace('"old"', "old")
    Path("out.json").write_text("\n".join(lines))
    run = shell("namekeep rename out.onnx --map out.json --reverse -o none.onnx")
    assert run.returncode == 2
    assert f"line {NODES + 1}" in run.stderr
    assert not Path("none.onnx").exists()
