"""Hands a comparison to another process, and hears back from it."""

from __future__ import annotations

import importlib.util
import os
import pickle
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from .._model import Model, Source
from .._results import Comparison, Error

_PACKAGES = {"onnx": ("numpy", "onnx", "onnxruntime"), "tflite": ("numpy", "ai_edge_litert")}


@dataclass(frozen=True)
class ModelFile:
    path: str
    title: str  # For messages.

    @staticmethod
    @contextmanager
    def of(source: Model | Source, model: Model) -> Iterator[ModelFile]:
        """The file that it came from, or else a temporary one."""
        title = os.fspath(source) if isinstance(source, str | os.PathLike) else "a model"
        if model.format not in _PACKAGES:
            raise Error(
                f'{title}: only ONNX and TFLite models can be run, and not "{model.format}"'
            )
        for package in _PACKAGES[model.format]:
            if importlib.util.find_spec(package) is None:
                raise Error(f"`compare` needs {package}: pip install 'namekeep[compare]'")
        if isinstance(source, str | os.PathLike) and Path(source).is_file():
            yield ModelFile(str(Path(source).absolute()), title)
            return
        with tempfile.TemporaryDirectory() as folder:
            path = f"{folder}/namekeep.{model.format}"
            model.save(path)
            yield ModelFile(path, title)


@dataclass(frozen=True)
class Job:
    first: ModelFile
    second: ModelFile
    inputs: str | dict[str, object]
    sizes: dict[str, int]
    shapes: dict[str, list[int]]
    seed: int
    tolerance: float


def run_in_worker(job: Job, progress: Callable[[str], object]) -> Comparison:
    """The worker answers with any number of steps in words, and then a result or an `Error`."""
    # It is to find the same packages as this process, and none in the working folder.
    start = f"import sys; sys.path[:] = {sys.path!r}; from {__package__}.worker import main; main()"
    step = "starting"
    with tempfile.TemporaryFile() as request, tempfile.TemporaryFile() as log:
        pickle.dump(job, request)
        request.seek(0)
        command = [sys.executable, "-c", start]
        with subprocess.Popen(command, stdin=request, stdout=subprocess.PIPE, stderr=log) as worker:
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
