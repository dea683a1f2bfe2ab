"""Wall time and peak memory of whole processes."""

import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

OWN_RUNS = 5

Command = list[str | Path]


class Cost(NamedTuple):
    seconds: float
    mebibytes: float
    printed: bytes = b""


def measure(command: Command, output: Path) -> Cost | None:
    """Runs a command that may write `output`. Returns None if it fails."""
    output.unlink(missing_ok=True)
    os.sync()  # Or one run would pay for writing out the last one's file.
    with tempfile.TemporaryFile() as printed:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=printed, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            return None
        printed.seek(0)
        return Cost(seconds, usage.ru_maxrss / 1024, printed.read())


def summary(runs: list[Cost | None]) -> Cost | None:
    """The median time and the largest memory, or None if a run failed."""
    costs = [run for run in runs if run is not None]
    if len(costs) < len(runs):
        return None
    return Cost(statistics.median(c.seconds for c in costs), max(c.mebibytes for c in costs))
