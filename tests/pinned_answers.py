"""What a model answers on the examples, through the public API alone.

After retraining a shipped model, pin its answers again: python tests/pinned_answers.py verify/best
The answers of the folders in pinned/format-* are never renewed: a release saved them.
"""

import json
import sys
from pathlib import Path

import pan_style
import pan_verify

PINNED = Path(__file__).with_name("pinned")
EXAMPLES = Path(__file__).parents[1] / "examples"


def verifier_answers(model, runtime):
    lines = (EXAMPLES / "verify/pairs.jsonl").read_text(encoding="utf-8").splitlines()
    # Openings, since peng21's reference takes seconds for each fragment.
    pairs = [[text[:900] for text in json.loads(line)["pair"]] for line in lines[:4]]
    verifier = pan_verify.Verifier.load(model, runtime)
    habits = verifier.habits(*pairs[0], top=3)
    return {
        "probabilities": [verdict.probability for verdict in verifier.predict(pairs)],
        "decisions": [habit.text for habit in habits],
    }


def detector_answers(model, runtime):
    documents = {
        task: (EXAMPLES / f"style/{task}/problem-2.txt").read_text(encoding="utf-8").split("\n")
        for task in ("dataset1", "dataset2", "dataset3")
    }
    files = sorted(EXAMPLES.glob("style/dataset*/problem-*.txt"))
    longer_than_a_window = [unit for file in files for unit in file.read_text(encoding="utf-8").split("\n")]
    detector = pan_style.Detector.load(model, runtime)
    analyses = [detector.predict([units], task=task)[0] for task, units in documents.items()]
    analyses += detector.predict([longer_than_a_window[-36:]], max_authors=None)
    similarity = detector.similarity(documents["dataset1"])[0].tolist()
    return {
        "probabilities": [p for analysis in analyses for p in analysis.probabilities] + similarity,
        "decisions": ["".join(map(str, getattr(a, key))) for a in analyses for key in DECISIONS],
    }


DECISIONS = "changes", "authors", "single_change"
ANSWERS = {"verify": verifier_answers, "style": detector_answers}


def pin(file, name, model):
    pins = json.loads(file.read_text()) if file.exists() else {}
    found = ANSWERS[name.partition("/")[0]](model, "keras")
    pins[name] = found | {"probabilities": [round(p, 6) for p in found["probabilities"]]}
    rows = ",\n".join(f"{json.dumps(key)}: {json.dumps(value)}" for key, value in sorted(pins.items()))
    file.write_text(f"{{\n{rows}\n}}\n")


if __name__ == "__main__":
    for shipped in sys.argv[1:]:
        pin(PINNED / "shipped.json", shipped, shipped.partition("/")[2])
