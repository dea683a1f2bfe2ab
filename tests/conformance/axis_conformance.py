"""Usage: axis_conformance.py NAMEKEEP CORPUS_DIR. Start it through ./run.

Makes the first axis of each model's inputs a batch. Unless that is refused, three samples must give
what three runs give, in the shapes that the result states.
"""

import os
import sys

import numpy as np
import trials
import verdicts
from shapes import children, claims
from shapes.runs import good_runs, runs_of

SAMPLES = 3
# One of a quantised tensor's steps may fall either way.
SHARE, STEPS = 1e-3, 1


def other_sample(data, random):
    """The same elements in another order, so that indices stay valid."""
    if data.dtype.kind == "f":
        return (data * random.uniform(0.5, 1.5, data.shape)).astype(data.dtype)
    return random.permutation(data.ravel()).reshape(data.shape)


def agree(got, wanted):
    if got.shape != wanted.shape or got.dtype.kind not in "fiu":
        return np.array_equal(got, wanted)
    got, wanted, is_narrow = got.astype(float), wanted.astype(float), got.dtype.itemsize < 4
    peak = np.abs(wanted[np.isfinite(wanted)]).max(initial=0)
    bound = STEPS if is_narrow and np.all(wanted == wanted.round()) else SHARE * peak
    return np.allclose(got, wanted, rtol=0, atol=bound, equal_nan=True)


def is_like_single_runs(got, singles):
    if isinstance(got, list):
        return verdicts.digest(got) == verdicts.digest(singles[0]) or (
            len(got) == sum(map(len, singles))
            or all(is_like_single_runs(each, [s[i] for s in singles]) for i, each in enumerate(got))
        )
    if not isinstance(got, np.ndarray):
        return all(repr(got) == repr(each) for each in singles)
    if got.shape == singles[0].shape:
        return all(agree(got, each) for each in singles)
    return any(agree(got, np.concatenate(singles, axis)) for axis in range(singles[0].ndim))


def judge(namekeep, source, folder):
    path, out = folder / f"fixed{source.suffix}", folder / f"out{source.suffix}"
    trials.call(namekeep, "fix", source, "-o", path)
    runs, _ = verdicts.attempt(runs_of, path, True)
    found = list(good_runs(runs, 8)) if runs and not runs.is_random else []
    if not found:
        return
    yield children.RAN
    first = min(found, key=lambda pair: sum(np.size(each) for each in pair[0].values()))[0]
    rows = claims.listing(namekeep, path)
    batched = [name for name in first if name in rows and rows[name]["shape"] and rows[name]["type"] != "string"]
    batched = [name for name in batched if len(first[name]) == len(first[batched[0]]) > 0]
    if not batched:
        yield "have no input with an axis"
        return
    options = [word for name in batched for word in ("--axis", name, "0", "batch")]
    edit = trials.call(namekeep, "interface", path, *options, "--propagate", "-o", out)
    was = "free" if not isinstance(rows[batched[0]]["shape"][0], int) else "fixed"
    if edit.returncode:
        if os.environ.get("CONFORMANCE_REFUSALS"):
            print(source.name, edit.stderr, end="", flush=True)
        yield f"with a {was} first axis are refused" if "cannot" in edit.stderr else f"FAIL {edit.stderr}"
        return
    random = np.random.default_rng(0)
    feeds = [first | {n: other_sample(first[n], random) for n in batched} for _ in range(SAMPLES)]
    singles = [runs.run(each) for each in feeds]
    whole = first | {name: np.concatenate([each[name] for each in feeds]) for name in batched}
    got, error = verdicts.attempt(lambda: runs_of(out, True).run(whole))
    if error is not None:
        yield f"FAIL it does not run: {error}"
        return
    for name in runs.outputs:
        if not is_like_single_runs(got[name], [each[name] for each in singles]):
            yield f"FAIL {name} is not what {SAMPLES} runs give"
    values = verdicts.attempt(lambda: runs_of(out).run(whole))[0] or got
    yield from [f"FAIL {why}" for why in claims.contradictions(claims.listing(namekeep, out), values)][:5]
    yield f"with a {was} first axis give at batch {SAMPLES} what {SAMPLES} runs give"


def main(namekeep, corpus):
    children.run_all("Batches", trials.corpus_models(corpus, ".onnx", ".tflite"), judge, namekeep)


if __name__ == "__main__":
    main(*sys.argv[1:])
