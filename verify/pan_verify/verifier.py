"""The Python API of authorship verification."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice

import numpy as np
from scipy.special import expit

from pan_common.artifacts.model_folder import ModelFolder
from pan_common.io import limits
from pan_common.io.arguments import is_table, items_of, wrong_type
from pan_common.io.errors import ArgumentTypeError
from pan_common.networks import LoadedModel
from pan_common.text.language import is_plainly_not_english
from pan_verify.data.cleaning import clean
from pan_verify.networks.calibration import Calibration, held_out_near
from pan_verify.networks.registry import NETWORKS, Model
from pan_verify.results import NO_ANSWER, Habit, HeldOutScores, Verdict

Side = str | Sequence[str]

_PAIRS_AT_ONCE = 16
_CALL = "Call predict([(first, second), ...]), with a list even for one pair."
_CALL_WITH_DICT = 'Call predict(pairs.values()), or for one pair predict([(pair["first"], pair["second"])]).'
_CALL_WITH_TABLE = 'Call predict(zip(frame["first"], frame["second"])).'
_HABITS_CALL = "Call habits(known, questioned)."


class Verifier(LoadedModel[Model]):
    """Decides whether two texts share an author. Make one with `Verifier.load`."""

    _networks = NETWORKS

    def __init__(self, model: ModelFolder, runtime: str) -> None:
        super().__init__(model, runtime)
        self._calibration = Calibration.from_weights(model.weights)

    def predict(self, pairs: Iterable[tuple[Side, Side]]) -> list[Verdict]:
        """Each side of a pair is a text, or several texts by one author."""
        call = (
            _CALL_WITH_TABLE if is_table(pairs) else _CALL_WITH_DICT if isinstance(pairs, Mapping) else _CALL
        )
        remaining, verdicts = map(_clean_pair, items_of(pairs, "Expected a list of pairs", call)), []
        while group := list(islice(remaining, _PAIRS_AT_ONCE)):
            judged = [pair for pair in group if self._can_judge(pair)]
            log_odds = iter(self._model.log_odds(judged) if judged else [])
            verdicts += [self._verdict(p, next(log_odds) if self._can_judge(p) else None) for p in group]
        return verdicts

    def habits(self, known: Side, questioned: Side, top: int = 20) -> list[Habit]:
        """The habits that moved the score most, either way. peng21 has none to name."""
        pair = _clean_side(known, _HABITS_CALL), _clean_side(questioned, _HABITS_CALL)
        return self._model.habits(*pair, top) if self._can_judge(pair) else []

    def held_out_scores(self, length: int) -> HeldOutScores | None:
        """For the stored pairs whose shorter side is nearest `length`, if the model has any."""
        return held_out_near(self._saved.weights, length)

    def _can_judge(self, pair: tuple[str, str]) -> bool:
        return min(map(len, pair)) >= self._model.shortest_text

    def _verdict(self, pair: tuple[str, str], log_odds: float | None) -> Verdict:
        length, english = min(map(len, pair)), not any(map(is_plainly_not_english, pair))
        if log_odds is None:
            return Verdict(NO_ANSWER, NO_ANSWER, length, too_short=True, english=english)
        probability = float(expit(self._calibration.apply(np.float64(log_odds))))
        return Verdict(probability, float(self._calibration.answers(probability)), length, english=english)


def _clean_pair(pair: object) -> tuple[str, str]:
    sides = tuple(islice(items_of(pair, "A pair must be a tuple of two texts", _CALL), 3))
    if len(sides) != 2:
        raise ArgumentTypeError(f"A pair must hold exactly two texts. {_CALL}")
    return _clean_side(sides[0], _CALL), _clean_side(sides[1], _CALL)


def _clean_side(side: object, call: str) -> str:
    wanted = "A side must be a string or a list of strings"
    texts = [side] if isinstance(side, str) else list(items_of(side, wanted, call))
    for text in texts:
        if not isinstance(text, str):
            raise wrong_type(text, "A text must be a string", call)
        limits.check_text(text)
    return clean(texts)
