"""Usage: restore_conformance.py NAMEKEEP CORPUS_DIR. Start it through ./run."""

import collections
import json
import pathlib
import sys
import tempfile

import trials
from trials import call, unless

WORKER = pathlib.Path(__file__).with_name("optimised_tensors.py")
OPTIMISERS = ("onnxruntime", "onnxslim")
LEAST_SHARE = 0.95
LEAST_MODELS = 10


class Trial:
    """One model, optimised, anonymised and restored, and then judged by its tensors."""

    def __init__(self, namekeep, path):
        self.path, self.facts, self.failures, self.counts = path, set(), [], {}
        for optimiser in OPTIMISERS:
            with tempfile.TemporaryDirectory() as folder:
                child = call(sys.executable, "-B", WORKER, namekeep, optimiser, path, folder)
            if child.returncode != 0:
                self.failures.append(f"{optimiser}: status {child.returncode}: {child.stderr}")
                continue
            result = json.loads(child.stdout.splitlines()[-1])
            if "unjudged" in result:
                self.facts.add(f"are not judged with {optimiser}: {result['unjudged']}")
                continue
            self.failures += unless(not result["wrong"], f"{optimiser}: wrong: {result['wrong']}")
            self.facts.add(f"run before and after {optimiser}")
            self.counts[optimiser] = {
                "exist": result["exist"],
                "restored": result["restored"],
                "models": 1,
                "under": result["restored"] < LEAST_SHARE * result["exist"],
            }


def main(namekeep, corpus):
    done = []

    def trial_of(path):
        done.append(Trial(namekeep, path))
        return done[-1]

    trials.run_all("Restore", trials.corpus_models(corpus, ".onnx"), trial_of, lists_all=False)
    for optimiser in OPTIMISERS:
        total = collections.Counter()
        for trial in done:
            total.update(trial.counts.get(optimiser, {}))
        under = sorted(t.path.stem for t in done if t.counts.get(optimiser, {}).get("under"))
        print(
            f"{optimiser}: {total['restored']} of {total['exist']} tensors that still exist have",
            f"their names, in {total['models']} models; under {LEAST_SHARE:.0%}: {under}",
        )
        if total["models"] >= LEAST_MODELS and total["restored"] < LEAST_SHARE * total["exist"]:
            sys.exit("too few names came back")


if __name__ == "__main__":
    main(*sys.argv[1:])
