"""Judges each model in a process of its own, since a runtime may crash or never end."""

import collections
import concurrent.futures
import multiprocessing
import os
import pathlib
import signal
import tempfile
import traceback

import trials

ORIGINAL_SECONDS = 30
RAN = "run"
# From here on it runs a model that namekeep does not vouch for.
UNCHECKED = "are tried unchecked"
# Forked, a child has the runtimes loaded already.
_FORK = multiprocessing.get_context("fork")


def _judge_into(judge, namekeep, path, pipe):
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    signal.alarm(ORIGINAL_SECONDS)
    with tempfile.TemporaryDirectory() as folder:
        try:
            for finding in judge(namekeep, path, pathlib.Path(folder)):
                if finding == RAN:
                    signal.alarm(trials.TIMEOUT_SECONDS)
                pipe.send(finding)
        except Exception:  # noqa: BLE001
            pipe.send(f"FAIL {traceback.format_exc()}")


class Trial:
    """`judge` yields facts, Counters, failures after "FAIL ", and RAN once the original has run.

    A crash before that is the runtime's affair.
    """

    def __init__(self, judge, namekeep, path):
        self.path, self.failures, self.facts = path, [], set()
        self.counts = collections.Counter()
        ours, theirs = _FORK.Pipe(duplex=False)
        child = _FORK.Process(target=_judge_into, args=(judge, namekeep, path, theirs))
        child.start()
        theirs.close()
        while True:
            try:
                finding = ours.recv()
            except EOFError:
                break
            if isinstance(finding, collections.Counter):
                self.counts += finding
            elif finding.startswith("FAIL "):
                self.failures.append(finding.removeprefix("FAIL "))
            else:
                self.facts.add(finding)
        child.join()
        if child.exitcode and RAN in self.facts and UNCHECKED not in self.facts:
            self.failures.append(f"the judge ended with {child.exitcode}")


def run_all(title, paths, judge, namekeep):
    """Returns the sum of the Counters."""
    with concurrent.futures.ProcessPoolExecutor(mp_context=_FORK) as pool:
        done = {path: pool.submit(Trial, judge, namekeep, path) for path in paths}
        trials.run_all(title, paths, lambda path: done[path].result(), lists_all=False)
    return sum((each.result().counts for each in done.values()), collections.Counter())
