"""Hands a comparison to another process, and hears back from it."""

from __future__ import annotations

import importlib.util
import os
import pickle
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from .. import _native
from .._arguments import path_bytes
from .._comparison import Comparison
from .._model import Model, load
from .._results import Error

_PACKAGES = {"onnx": (), "tflite": ("ai_edge_litert",)}
_ALLOCATOR = {
    # Page faults would take as long as the nodes.
    "hugetlb": 1,
    "mmap_threshold": 32 << 20,
    "trim_threshold": 128 << 20,
    # Small blocks that are kept for reuse would split the room that large tensors have left.
    "tcache_count": 0,
    "mxfast": 0,
}
_ENVIRONMENT = {
    "GLIBC_TUNABLES": ":".join(f"glibc.malloc.{key}={n}" for key, n in _ALLOCATOR.items()),
    "OPENBLAS_NUM_THREADS": "1",  # Its threads would only wait on the runtime's.
}


def _require(*packages: str) -> None:
    for package in packages:
        if importlib.util.find_spec(package) is None:
            raise Error(f"`compare` needs {package}: pip install 'namekeep[compare]'")


def require_runtime(format: str, title: str) -> None:
    if format not in _PACKAGES:
        raise Error(f'{title}: only ONNX and TFLite models can be run, and not "{format}"')
    _require(*_PACKAGES[format])


@dataclass(frozen=True)
class ModelFile:
    path: str
    title: str  # For messages.
    is_trace: bool = False  # Of the calls of a PyTorch module.

    @staticmethod
    def of(source: object, folder: Path) -> ModelFile:
        """The file that it came from, or else one in `folder`."""
        title = os.fspath(source) if isinstance(source, str | os.PathLike) else "a model"
        if isinstance(source, str | os.PathLike) and Path(source).is_file():
            return ModelFile(str(Path(source).absolute()), title)
        folder.mkdir()
        if is_instance(source, "torch.onnx", "ONNXProgram"):
            source.save(path := folder / "program.onnx")  # type: ignore[attr-defined]
            return ModelFile(str(path), title)
        model = source if isinstance(source, Model) else load(source)  # type: ignore[arg-type]
        require_runtime(model.format, title)
        model.save(path := folder / f"namekeep.{model.format}")
        return ModelFile(str(path), title)


def mapped(path: str) -> Model:
    """Unlike `load`, it holds no copy of the file, which must not change meanwhile."""
    return Model(_native.map_file(path_bytes(path)))


def is_instance(thing: object, module: str, name: str) -> bool:
    """Without importing a package that the caller does not use."""
    return module in sys.modules and isinstance(thing, getattr(sys.modules[module], name, ()))


@dataclass(frozen=True)
class Job:
    first: ModelFile
    second: ModelFile
    inputs: list[str | dict[str | int, object]]
    sizes: dict[str, int]
    shapes: dict[str, list[int]]
    seed: int
    tolerance: float
    min_snr: float
    signature: str | None


def run_in_worker(job: Job, progress: Callable[[str], object]) -> Comparison:
    """The worker answers with any number of steps in words, and then a result or an `Error`."""
    _require("numpy", "ml_dtypes", "onnx", "onnxruntime")
    # It is to find the same packages as this process, and none in the working folder.
    start = f"import sys; sys.path[:] = {sys.path!r}; from {__package__}.worker import main; main()"
    step = "starting"
    with tempfile.TemporaryFile() as request, tempfile.TemporaryFile() as log:
        pickle.dump(job, request)
        request.seek(0)
        command = [sys.executable, "-c", start]
        with subprocess.Popen(
            command,
            stdin=request,
            stdout=subprocess.PIPE,
            stderr=log,
            env=os.environ | _ENVIRONMENT,
        ) as worker:
            assert worker.stdout is not None
            try:
                with suppress(EOFError, pickle.UnpicklingError):
                    while isinstance(answer := pickle.load(worker.stdout), str):
                        progress(step := answer)
                    if isinstance(answer, Error):
                        raise answer
                    assert isinstance(answer, Comparison)
                    return answer
                status = worker.wait()
            finally:
                worker.kill()
        log.seek(0)
        last_words = log.read().decode(errors="replace").strip().rpartition("\n")[2]
    ending = f"crashed ({signal.strsignal(-status)})" if status < 0 else f"ended with {status}"
    raise Error(f"the runtime {ending} while {step}" + (last_words and f": {last_words}"))
