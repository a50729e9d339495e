"""What PAN's baseline does for a pair: python -m benchmarks.pair_baseline TRAINING.jsonl PAIRS.jsonl

It prints the cosine of the texts' 3,000 commonest character 4-grams, weighted by tf-idf. It serves for timing
alone, and leaves out the two thresholds that turn a cosine into an answer."""

import json
import sys
from pathlib import Path

from sklearn.feature_extraction.text import TfidfVectorizer


def _pairs_in(file: str) -> list[list[str]]:
    return [json.loads(line)["pair"] for line in Path(file).read_bytes().splitlines()]


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    vectorizer = TfidfVectorizer(max_features=3000, analyzer="char", ngram_range=(4, 4))
    vectorizer.fit(text for pair in _pairs_in(sys.argv[1]) for text in pair)
    for pair in _pairs_in(sys.argv[2]):
        first, second = vectorizer.transform(pair).toarray()
        print(first @ second)
