"""The installed wheel, its program, and the manual's examples."""

import importlib.metadata
import inspect
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import namekeep
import onnx
import pytest
from samples import chain, in_fresh_python, program, tflite

ROOT = Path(__file__).resolve().parents[2]


def test_the_wheel_is_portable_and_needs_no_other_package():
    wheel = importlib.metadata.distribution("namekeep")
    assert re.search(r"Tag: cp312-abi3-manylinux_2_\d+_", wheel.read_text("WHEEL"))
    assert all("extra ==" in each for each in wheel.requires)
    assert {"py.typed", "_native.pyi"} <= {file.name for file in wheel.files}
    assert {"re2", "abseil-cpp", "protobuf", "nanobind"} <= {
        part for file in wheel.files for part in file.parts
    }
    assert program("--version").stdout.decode() == f"namekeep {wheel.version}\n"
    assert namekeep.__version__ == wheel.version


def test_loads_no_library_from_the_build():
    folder = str(Path(namekeep.__file__).parent)
    ours = re.findall(
        r"/\S*lib(?:absl|re2|flatbuffers)\S*",
        in_fresh_python("import namekeep; print(open('/proc/self/maps').read())"),
    )
    assert ours
    assert all(path.startswith(f"{folder}.libs/") for path in ours)


@pytest.mark.parametrize("order", [1, -1])
def test_imports_before_and_after_the_runtimes(order):
    modules = ["namekeep", "onnx", "onnxruntime", "ai_edge_litert.interpreter"][::order]
    code = f"""
        import {", ".join(modules)}
        model = namekeep.load(onnx.load("model.onnx"))
        model.rename(regex=("^y$", "z"))
        print(onnxruntime.InferenceSession(model.to_bytes()).get_outputs()[0].name)
        print(namekeep.load(b'op {{ type: "Relu" }}', format="pbtxt").format)
    """
    assert in_fresh_python(code) == "z\npbtxt\n"


def test_all_that_is_public_has_a_docstring():
    methods = [getattr(namekeep.Model, name) for name in dir(namekeep.Model) if name[0] != "_"]
    for each in [getattr(namekeep, name) for name in namekeep.__all__ if name != "Kind"] + methods:
        assert inspect.getdoc(each).endswith((".", "'")), each


def test_the_program_has_its_exit_statuses_streams_and_signals():
    faulty = chain(20000).SerializeToString()
    assert program("check", "-", input=faulty).returncode == 1
    assert program("check", b"absent\xff.onnx").returncode == 2
    assert (
        onnx.load_from_string(program("fix", "-", "-o", "-", input=faulty).stdout)
        .graph.node[1]
        .name
        == "n_1"
    )
    Path("long.onnx").write_bytes(faulty)
    with subprocess.Popen(
        [sys.executable, "-m", "namekeep", "list", "long.onnx"],
        stdout=subprocess.PIPE,
        # A background job would pass on that it ignores this.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as listing:
        listing.stdout.readline()
        listing.send_signal(signal.SIGINT)
        assert listing.wait(timeout=60) == -signal.SIGINT


def test_the_pre_commit_hook_stops_a_faulty_model():
    def git(*words):
        identity = ["-c", "user.name=test", "-c", "user.email=test@localhost"]
        subprocess.run(["git", *identity, *words], check=True, capture_output=True)

    Path("hooks").mkdir()
    shutil.copy(ROOT / ".pre-commit-hooks.yaml", "hooks")
    for words in ["init"], ["add", "."], ["commit", "-m", "hooks"]:
        git("-C", "hooks", *words)
    git("init")
    onnx.save(chain(2), "faulty.onnx")
    trial = [
        sys.executable,
        "-m",
        "pre_commit",
        "try-repo",
        "./hooks",
        "namekeep-check-installed",
        "--files",
    ]
    assert subprocess.run([*trial, "model.onnx"], check=False).returncode == 0
    refused = subprocess.run([*trial, "faulty.onnx"], check=False, capture_output=True, text=True)
    assert (refused.returncode, "[duplicate-node]" in refused.stdout) == (1, True)


@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "tests/releases/0.2.0/python.md"])
@pytest.mark.filterwarnings("ignore:.*interface-renamed")
def test_the_manuals_examples_run(page):
    shutil.copytree(ROOT / "examples", "examples", ignore=shutil.ignore_patterns("consumer"))
    Path("float.tflite").write_bytes(tflite())
    Path("calibration.cache").write_text("TRT-8601-EntropyCalibration2\ninput.1: 3c010a14\n")
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    for block in blocks:
        exec(block, {"namekeep": namekeep})
    assert namekeep.check_files("fixed.onnx" if page == "README.md" else "out.onnx").ok
