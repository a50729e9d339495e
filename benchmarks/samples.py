"""Fixed samples of a corpus, written out as PAN folders."""

import json
import random
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest
from pathlib import Path
from typing import Any

from pan_common.io.errors import UsageError
from pan_style.data.corpora import labelled_documents
from pan_verify.data.discovery import labelled_pairs

SEED = 0


@dataclass(frozen=True)
class Sample:
    system: str
    folder: Path
    label: str


@dataclass(frozen=True)
class Samples:
    whole: Sample
    tenth: Sample
    shortest: Sample
    texts: tuple[str, ...]
    lengths: tuple[Sample, Sample] | None = None
    """One document, and one of ten times as many units."""


def write(path: Path, lines: Sequence[str]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join(lines), encoding="utf-8", newline="")


def shuffled(items: Sequence[Any]) -> list[Any]:
    return random.Random(SEED).sample(items, len(items))


def require(wanted: int, found: int, what: str, data: Path) -> None:
    if found < wanted:
        raise UsageError(f"{data} holds {found} {what}, and the benchmark was asked for {wanted}.")


def verify_samples(data: Path, work: Path, size: int) -> Samples:
    corpus = labelled_pairs(data)
    require(size, len(corpus), "labelled pairs", data)
    pairs = [corpus[index] for index in shuffled(range(len(corpus)))[:size]]

    def sample(name: str, chosen: Sequence[Any], label: str | None = None) -> Sample:
        folder = work / f"verify-{name}"
        write(folder / "pairs.jsonl", [json.dumps({"id": p.id, "pair": sides(p)}) for p in chosen])
        write(folder / "truth.jsonl", [json.dumps({"id": p.id, "same": p.same}) for p in chosen])
        return Sample("verify", folder, label or f"{len(chosen)} pairs")

    def sides(pair: Any) -> list[str]:
        return [pair.known if isinstance(pair.known, str) else "\n\n".join(pair.known), pair.questioned]

    shortest = min(pairs, key=lambda pair: sum(map(len, sides(pair))))
    return Samples(
        sample("whole", pairs),
        sample("tenth", pairs[::10]),
        sample("shortest", [shortest], "the shortest pair"),
        tuple(text for pair in pairs for text in sides(pair)),
    )


def style_samples(data: Path, work: Path, size: int, units: int) -> Samples:
    corpus = shuffled(labelled_documents(data, split="validation"))
    require(size, len(corpus), "validation documents", data)
    subsets = [[d for d in corpus if d.subset == name] for name in sorted({d.subset for d in corpus})]
    documents = [d for d in chain(*zip_longest(*subsets)) if d][:size]  # as many from each subset
    distinct = list(dict.fromkeys(unit for document in corpus for unit in document.units))
    require(10 * units, len(distinct), "distinct units", data)

    def sample(name: str, chosen: Sequence[Any], label: str | None = None) -> Sample:
        folder = work / f"style-{name}"
        for number, document in enumerate(chosen, 1):
            truth = {"changes": document.changes, "paragraph-authors": document.authors}
            subset = folder / Path(document.subset).name
            write(subset / f"problem-{number}.txt", document.units)
            write(
                subset / f"truth-problem-{number}.json", [json.dumps({k: v for k, v in truth.items() if v})]
            )
        return Sample("style", folder, label or f"{len(chosen)} documents")

    def one_document(chosen: Sequence[str]) -> Sample:
        folder = work / f"style-{len(chosen)}-units"
        write(folder / "problem-1.txt", chosen)
        return Sample("style", folder, f"{len(chosen):,} units")

    shortest = min(documents, key=lambda document: sum(map(len, document.units)))
    return Samples(
        sample("whole", documents),
        sample("tenth", documents[::10]),
        sample("shortest", [shortest], "the shortest document"),
        tuple(unit for document in documents for unit in document.units),
        (one_document(distinct[: 10 * units : 10]), one_document(distinct[: 10 * units])),
    )
