"""What a model answers on the examples, through the public API alone.

After retraining a shipped model, pin its answers again: python tests/pinned_answers.py verify/best
The answers of the folders in pinned/format-* are never renewed: a release saved them. Those of the
contrastive ones and the inspector are by the scoring that they migrate to.
"""

import json
import sys
from pathlib import Path

import pan_style
import pan_verify
from writers import new_pairs, strangers

PINNED = Path(__file__).with_name("pinned")
EXAMPLES = Path(__file__).parents[1] / "examples"


def verifier_answers(model, runtime):
    lines = (EXAMPLES / "verify/pairs.jsonl").read_text(encoding="utf-8").splitlines()
    # Openings, since peng21's reference takes seconds for each fragment.
    pairs = [[text[:900] for text in json.loads(line)["pair"]] for line in lines[:4]]
    verifier = pan_verify.Verifier.load(model, runtime)
    habits = verifier.habits(*pairs[0], top=3)
    found = {
        "probabilities": [verdict.probability for verdict in verifier.predict(pairs)],
        "decisions": [habit.text for habit in habits],
    }
    if verifier.takes_reference:
        for language in ("en", "de", "el"):
            probabilities, decisions = casework_answers(verifier, language)
            found["probabilities"] += probabilities
            found["decisions"] += decisions
    return found


def casework_answers(verifier, language):
    """Of made-up writers: pairs alone and with a reference, an attribution and a grouping."""
    (pairs, _), others = new_pairs(4, language), strangers(10, language)
    verdicts = verifier.predict(pairs) + verifier.predict(pairs, others)
    known, questioned = zip(*pairs, strict=True)
    attributions = verifier.attribute(questioned[:2], dict(zip("abcd", known, strict=True)))
    grouping = verifier.group([*known, *questioned, *others[:4]])
    probabilities = [verdict.probability for verdict in verdicts] + [text.none for text in attributions]
    return probabilities, [str([text.author for text in attributions]), str(grouping.groups)]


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
