"""Run a real command while noting its probabilities, which PAN's files round off or leave out.

That way the dear reference run serves for both speed and agreement.
Usage: python -m benchmarks.recorder SYSTEM RECORD.jsonl ARGUMENTS...
"""

import hashlib
import importlib
import json
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any


def main(system: str, record: str, *arguments: str) -> int:
    package = importlib.import_module(f"pan_{system}")
    model = package.Verifier if system == "verify" else package.Detector
    predict = model.predict
    Path(record).touch()

    def noting(self: Any, problems: Iterable[Any], *rest: Any, **options: Any) -> list[Any]:
        problems = list(problems)
        results = predict(self, problems, *rest, **options)
        with Path(record).open("ab", buffering=0) as file:  # a command's forks add to it too
            for problem, result in zip(problems, results, strict=True):
                key = hashlib.sha256(json.dumps(problem).encode()).hexdigest()
                noted = [result.probability] if system == "verify" else result.probabilities
                file.write(f"{json.dumps([key, noted])}\n".encode())
        return results

    model.predict = noting
    return importlib.import_module(f"pan_{system}.cli").main(arguments)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
