"""Attribution of published, solved cases: python -m benchmarks.solved_cases --help"""

import argparse
import json
from pathlib import Path

from benchmarks.intervals import print_row
from pan_common.documents import read_corpus
from pan_verify import Verifier

COLUMNS = "Texts by candidates", "First choice right", "Named rightly", "Named wrongly", "Outsiders' texts"


def texts_of(case: Path) -> tuple[dict[str, dict[str, str]], dict[str, str]]:
    """Each candidate's texts and the questioned ones, by their paths in their folders."""
    candidates, questioned = case / "candidates", case / "questioned"
    known: dict[str, dict[str, str]] = {}
    for text in read_corpus(candidates):
        _, *steps = Path(text.name).relative_to(candidates).parts
        known.setdefault(text.author, {})["/".join(steps)] = text.text
    texts = read_corpus(questioned, labelled=False)
    return known, {Path(text.name).relative_to(questioned).as_posix(): text.text for text in texts}


def figures(verifier: Verifier, case: Path, most_known: int | None = None) -> list[int]:
    """`most_known` cuts the candidate who has the most texts to so many."""
    known, questioned = texts_of(case)
    prolific = max(known, key=lambda author: len(known[author]))
    known[prolific] = dict(list(known[prolific].items())[:most_known])
    truth = json.loads((case / "truth.json").read_bytes())
    found = [(truth[text.name], text) for text in verifier.attribute(questioned, known)]
    return [
        sum(author is not None for author, _ in found),
        sum(text.candidates[0].author == author for author, text in found),
        sum(author is not None and text.author == author for author, text in found),
        sum(text.author not in (None, author) for author, text in found),
        sum(author is None for author, _ in found),
    ]


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description="Print a row of counts for each case.")
    add = parser.add_argument
    add("cases", nargs="+", type=Path, help="folders with candidates/, questioned/ and truth.json")
    add("--model")
    add("--cut", nargs="+", type=int, default=[None], help="cut the most prolific candidate to so many texts")
    options = parser.parse_args(argv)
    verifier = Verifier.load(options.model)
    print_row("Case", "Cut to", *COLUMNS)
    for case in options.cases:
        for most in options.cut:
            print_row(case.name, most or "", *figures(verifier, case, most))


if __name__ == "__main__":
    main()
