"""PAN's attribution folders, with made-up writers."""

import json
import random

from writers import by

AUTHORS = [f"candidate{number:05}" for number in range(1, 5)]


def write_collection(folder, encodings):
    """A problem for each encoding. All have the answers that are returned."""
    chance, listed = random.Random(4), []
    truth = [
        {"unknown-text": f"unknown{number:05}.txt", "predicted-author": author}
        for number, author in enumerate(reversed(AUTHORS), 1)
    ]
    for number, encoding in enumerate(encodings, 1):
        name = f"problem{number:05}"
        listed.append({"problem-name": name, "language": "en", "encoding": encoding})
        files = {f"{author}/known{work:05}.txt": author for author in AUTHORS for work in (1, 2, 3)}
        files |= {f"unknown/{answer['unknown-text']}": answer["predicted-author"] for answer in truth}
        for file, author in files.items():
            (folder / name / file).parent.mkdir(parents=True, exist_ok=True)
            (folder / name / file).write_text(f"{by(author, chance, 1500)} café", encoding=encoding)
        info = {"unknown-folder": "unknown", "candidate-authors": [{"author-name": a} for a in AUTHORS]}
        (folder / name / "problem-info.json").write_text(json.dumps(info))
    (folder / "collection-info.json").write_text(json.dumps(listed))
    return truth
