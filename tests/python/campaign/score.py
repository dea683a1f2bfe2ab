"""Compares each twin with its model, as it is and with seeded faults."""

import collections
import random
import typing
import warnings
from pathlib import Path

import namekeep

from . import onnx_faults, oracle, tflite_faults
from .kinds import KINDS

HARMFUL_DB, LEAST_DB = 3, 20
DRAWS_FOR_A_FAULT = 8


class Case(typing.NamedTuple):
    title: str
    model: Path
    twin: Path
    sample: tuple


class Outcome(typing.NamedTuple):
    title: str
    fault: str  # Empty for the twin as it is.
    snr_db: float
    verdict: str
    is_blame_right: bool
    why: str


def _compare(case, twin):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", namekeep.ModelWarning)
        return namekeep.compare(case.model, twin, inputs=case.sample)


def _layers_of(twin, wrong, rows):
    """The first rows that those tensors lead to. `rows` go by their names in the twin."""
    reached = list(wrong)
    for name in reached:
        if name not in rows:
            reached += [each for each in twin.results_after(name) if each not in reached]
    return {rows[name] for name in reached if name in rows}


def _planted(case, seed, target, reference, healthy_db):
    """Draws until a fault runs and is harmful."""
    faults = onnx_faults if case.twin.suffix == ".onnx" else tflite_faults
    draws = random.Random(f"{case.title} {seed}")
    for _ in range(DRAWS_FOR_A_FAULT):
        twin, kind = faults.Twin(case.twin), draws.choice(KINDS)
        try:
            wrong = getattr(faults, kind)(twin, draws)
        except (IndexError, ValueError):  # It has no place for this kind.
            continue
        twin.save(target)
        try:
            outputs = oracle.outputs_of(target, case)
        except Exception:  # noqa: BLE001  # The runtime refuses it, so it is no silent fault.
            continue
        if (ratio := oracle.snr_db(reference, outputs)) <= healthy_db - HARMFUL_DB:
            return twin, kind, wrong, ratio
    return None


def outcomes_of(case, seeds, folder):
    """An error of `compare` ends the campaign."""
    reference = oracle.outputs_of(case.model, case)
    healthy_db = oracle.snr_db(reference, oracle.outputs_of(case.twin, case))
    result = _compare(case, case.twin)
    is_blameless = result.first_divergence is None
    yield Outcome(case.title, "", healthy_db, result.verdict, is_blameless, result.why)
    rows = {row.other: row.name for row in result.tensors}
    for seed in seeds:
        target = folder / f"faulty{case.twin.suffix}"
        if planted := _planted(case, seed, target, reference, healthy_db):
            twin, kind, wrong, ratio = planted
            result = _compare(case, target)
            blamed = next((row for row in result.tensors if not row.agrees), None)
            is_right = bool(blamed) and (
                blamed.other in wrong or blamed.name in _layers_of(twin, wrong, rows)
            )
            fault = f"{kind} at {wrong[0]}, seed {seed}"
            yield Outcome(case.title, fault, ratio, result.verdict, is_right, result.why)


def counts_of(outcomes):
    counts = collections.Counter()
    for each in outcomes:
        if each.fault:
            counts["faults"] += 1
            counts["faults that agree"] += each.verdict == "agree"
            counts["faults at their layer"] += each.is_blame_right
        else:
            counts["twins"] += 1
            counts["twins with a layer blamed"] += not each.is_blame_right
            counts["twins that reach the SNR"] += each.snr_db >= LEAST_DB
            counts["of those, agree"] += each.snr_db >= LEAST_DB and each.verdict == "agree"
    return counts


def is_met(counts):
    return (
        not (counts["faults that agree"] or counts["twins with a layer blamed"])
        and counts["faults at their layer"] >= 0.95 * counts["faults"] > 0
        and counts["of those, agree"] >= 0.9 * counts["twins that reach the SNR"] > 0
    )
