"""Inputs of any size for the command tests, shuffled from the example texts, and ways to look at a run."""

import csv
import json
import random
import subprocess
import sys
from pathlib import Path

CHECKOUT = Path(__file__).parent.parent
SENTENCES = [
    path.read_text(encoding="utf-8").replace("\n", " ").split(". ")
    for path in sorted((CHECKOUT / "examples" / "documents").glob("*.txt"))
]


def prose(chance, sentences):
    return ". ".join(chance.choices(chance.choice(SENTENCES), k=sentences)) + "."


def reworded(chance, essay, sentences):
    """In that essay's words, but sharing no passage with it."""
    words = " ".join(essay).split()
    return " ".join(f"{' '.join(chance.choices(words, k=18))}." for _ in range(sentences))


def pairs(count, seed=0):
    chance = random.Random(seed)
    return [
        {
            "id": f"p{number}",
            "pair": [reworded(chance, essay, 20) for essay in chance.choices(SENTENCES, k=2)],
        }
        for number in range(count)
    ]


def write_pairs(folder, lines):
    """A line is a record or, to be a broken one, a string."""
    folder.mkdir(parents=True, exist_ok=True)
    text = "".join(f"{line if isinstance(line, str) else json.dumps(line)}\n" for line in lines)
    (folder / "pairs.jsonl").write_text(text)
    return folder


def write_documents(folder, numbers, units=5):
    folder.mkdir(parents=True, exist_ok=True)
    for number in numbers:
        chance = random.Random(number)
        text = "\n".join(prose(chance, 3) for _ in range(units))
        (folder / f"problem-{number}.txt").write_text(text, encoding="utf-8")
    return folder


def contents(folder):
    """Every file's bytes, hidden ones included."""
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def flags(source, output, model="fast"):
    return ["-i", str(source), "-o", str(output), "--model", str(model)]


def start(package, argv, **options):
    """A real process. Its message pipe is one page, so it cannot get past many messages that nobody reads."""
    command = [sys.executable, "-m", package, *argv]
    return subprocess.Popen(command, stderr=subprocess.PIPE, pipesize=4096, bufsize=0, **options)


def kill_at_message(package, argv, text, number):
    """Send signal `number` once a message holds `text`; return the exit status."""
    with start(package, argv) as process:
        assert any(text.encode() in line for line in process.stderr)
        process.send_signal(number)
        process.communicate(timeout=60)
    return process.returncode


def table(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))
