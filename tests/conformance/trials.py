"""Runs a trial on each of many models, and sums them up."""

import collections
import concurrent.futures
import itertools
import os
import pathlib
import subprocess
import sys

TIMEOUT_SECONDS = 600
SAMPLE_STRIDE = 5
SUFFIXES = (".onnx", ".tflite", ".circle", ".pb", ".pbtxt", ".ir")


def call(*command):
    return subprocess.run(
        command, capture_output=True, text=True, check=False, timeout=TIMEOUT_SECONDS
    )


def unless(holds, failure):
    return [] if holds else [failure]


def models_below(folder, *suffixes):
    return sorted(p for p in pathlib.Path(folder).resolve().rglob("*") if p.suffix in suffixes)


def corpus_models(folder, *suffixes):
    """All of them, or after `run --sample` a fixed few from each folder."""
    paths = models_below(folder, *suffixes)
    if not os.environ.get("CONFORMANCE_SAMPLE"):
        return paths
    folders = itertools.groupby(paths, lambda path: path.parent)
    return [path for _, group in folders for path in list(group)[::SAMPLE_STRIDE]]


def run_all(title, paths, trial_of, lists_all=True):
    """A trial has a `path`, `failures` and `facts`. Exits if any fails."""
    facts = collections.Counter()
    failed = 0
    with concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
        for trial in pool.map(trial_of, paths):
            failed += bool(trial.failures)
            facts.update([] if trial.failures else trial.facts)
            if trial.failures or lists_all:
                print("FAIL" if trial.failures else "ok  ", trial.path.name, flush=True)
            for failure in trial.failures:
                print("      ", failure)
    for fact, count in sorted(facts.items()):
        print(f"{count:4} models {fact}")
    print(f"{title}: {len(paths) - failed} passed, {failed} failed", flush=True)
    if failed:
        sys.exit(1)
    return facts
