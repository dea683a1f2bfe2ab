"""The process that loads the runtimes and makes the comparison."""

from __future__ import annotations

import os
import pickle
import sys
import warnings
from collections.abc import Callable

from .._comparison import Comparison
from .._results import Error
from .findings import examine
from .graph import RunError
from .parts import Parts
from .process import Job
from .verdict import conclude


def run_job(job: Job, tell: Callable[[str], None]) -> Comparison:
    parts = Parts(job, tell)
    return conclude(parts, [examine(part, tell) for part in parts])


def main() -> None:
    # A runtime may print, so the answers get a descriptor of their own.
    with os.fdopen(os.dup(1), "wb") as answers:
        os.dup2(2, 1)

        def tell(answer: object) -> None:
            pickle.dump(answer, answers)
            answers.flush()

        warnings.simplefilter("ignore")
        try:
            tell(run_job(pickle.load(sys.stdin.buffer), tell))
        except Error as error:
            tell(error)
        except RunError as error:
            tell(Error(f"the models cannot be run: {error}"))
        except MemoryError:
            tell(Error("out of memory; smaller inputs may fit"))
