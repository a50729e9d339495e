"""Run a real command while noting its probabilities, which PAN's files round off or leave out.

That way the dear reference run serves for both speed and agreement.
Usage: python -m benchmarks.recorder SYSTEM RECORD.json ARGUMENTS...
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
    noted = {}

    def noting(self: Any, problems: Iterable[Any], *rest: Any, **options: Any) -> list[Any]:
        problems = list(problems)
        results = predict(self, problems, *rest, **options)
        for problem, result in zip(problems, results, strict=True):
            key = hashlib.sha256(json.dumps(problem).encode()).hexdigest()
            noted[key] = [result.probability] if system == "verify" else result.probabilities
        return results

    model.predict = noting
    status = importlib.import_module(f"pan_{system}.cli").main(arguments)
    Path(record).write_text(json.dumps(noted))
    return status


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
