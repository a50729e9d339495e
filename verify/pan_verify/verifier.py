"""The Python API of authorship verification."""

from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path

import numpy as np
from scipy.special import expit

from pan_common import limits
from pan_common.errors import UsageError
from pan_common.language import is_plainly_not_english
from pan_common.model_folder import ModelFolder
from pan_common.runtime import Runtime, choose_runtime
from pan_verify.calibration import Calibration, held_out_near
from pan_verify.fragments import clean
from pan_verify.peng21 import Peng21
from pan_verify.profile_model import ProfileModel
from pan_verify.results import NO_ANSWER, Habit, HeldOutScores, Verdict

Side = str | Sequence[str]

_PAIRS_AT_ONCE = 16


class Verifier:
    """Decides whether two texts share an author. Make one with `Verifier.load`."""

    def __init__(self, model: ModelFolder, runtime: Runtime) -> None:
        self.folder = model.path
        self.name = model.path.absolute().name
        self.fingerprint = f"{model.fingerprint} {runtime.value}"
        self._weights = model.weights
        self._calibration = Calibration.from_weights(model.weights)
        self._model = (Peng21 if model.recipe["network"] == "peng21" else ProfileModel)(model, runtime)

    @classmethod
    def load(cls, model: str | Path | None = None, runtime: str = "auto") -> "Verifier":
        """`model` is best (the default), fast, peng21 or a folder; `runtime` is auto, keras or openvino."""
        return cls(ModelFolder.open("pan_verify", model), choose_runtime(runtime))

    def predict(self, pairs: Iterable[tuple[Side, Side]]) -> list[Verdict]:
        """Each side of a pair is a text, or several texts by one author."""
        remaining, verdicts = map(_clean_pair, pairs), []
        while group := list(islice(remaining, _PAIRS_AT_ONCE)):
            judged = [pair for pair in group if self._can_judge(pair)]
            log_odds = iter(self._model.log_odds(judged) if judged else [])
            verdicts += [self._verdict(p, next(log_odds) if self._can_judge(p) else None) for p in group]
        return verdicts

    def habits(self, known: Side, questioned: Side, top: int = 20) -> list[Habit]:
        """The habits that moved the score most, either way. peng21 has none to name."""
        pair = _clean_pair((known, questioned))
        if isinstance(self._model, ProfileModel) and self._can_judge(pair):
            return self._model.habits(*pair, top)
        return []

    def held_out_scores(self, length: int) -> HeldOutScores | None:
        """For the stored pairs whose shorter side is nearest `length`, if the model has any."""
        return held_out_near(self._weights, length)

    def _can_judge(self, pair: tuple[str, str]) -> bool:
        return min(map(len, pair)) >= self._model.shortest_text

    def _verdict(self, pair: tuple[str, str], log_odds: float | None) -> Verdict:
        length, english = min(map(len, pair)), not any(map(is_plainly_not_english, pair))
        if log_odds is None:
            return Verdict(NO_ANSWER, NO_ANSWER, length, too_short=True, english=english)
        probability = float(expit(self._calibration.apply(np.float64(log_odds))))
        return Verdict(probability, float(self._calibration.answers(probability)), length, english=english)


def _clean_pair(pair: object) -> tuple[str, str]:
    sides = tuple(islice(pair, 3)) if isinstance(pair, Iterable) and not isinstance(pair, str) else ()
    if len(sides) != 2:
        raise UsageError("Each pair must hold two texts. For one pair, call predict([(first, second)]).")
    return _clean_side(sides[0]), _clean_side(sides[1])


def _clean_side(side: object) -> str:
    texts: list = list(side) if isinstance(side, Iterable) and not isinstance(side, str | bytes) else [side]
    if wrong := [text for text in texts if not isinstance(text, str)]:
        raise UsageError(f"A text must be a string, not {type(wrong[0]).__name__}.")
    for text in texts:
        limits.check_text(text)
    return clean(texts)
