"""The Python API of authorship verification."""

import math
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any, Self, cast

from pan_common.artifacts.model_folder import ModelFolder
from pan_common.artifacts.weights import names_in
from pan_common.embedding.rates import SHORTEST_PASSAGE
from pan_common.embedding.reference import FEWEST_IN_USE, MOST_TEXTS, Reference
from pan_common.io import limits
from pan_common.io.arguments import is_table, items_of
from pan_common.io.errors import ArgumentTypeError, UsageError
from pan_common.io.inputs import some_of
from pan_common.networks import LoadedModel
from pan_common.scoring.scorer import Basis
from pan_common.text.language import ENGLISH, is_plainly_not_english, language_of
from pan_common.text.memo import Memo
from pan_common.text.prose import is_prose
from pan_verify.casework import arguments
from pan_verify.casework.arguments import (
    check_whole_number,
    checked,
    cleaned,
    cleaned_by_writer,
    named_candidates,
    named_texts,
)
from pan_verify.casework.attribution import attribute
from pan_verify.casework.screening import screen
from pan_verify.casework.sides import Sides
from pan_verify.casework.sizes import MOST_GROUPED, MOST_QUESTIONED, MOST_RANKED, MOST_SCREENED
from pan_verify.collection_results import Attribution, Grouping
from pan_verify.data.cleaning import clean, clean_lines
from pan_verify.networks.calibration import WITH_REFERENCE, Calibration, held_out_near
from pan_verify.networks.contrastive.collections import Collections
from pan_verify.networks.contrastive.config import ContrastiveRecipe
from pan_verify.networks.contrastive.model import ContrastiveModel
from pan_verify.networks.evidence import LANGUAGES, MOST_IN_USE, Evidence, Question
from pan_verify.networks.folder_migration import migrated
from pan_verify.networks.registry import NETWORKS, Model
from pan_verify.results import NO_ANSWER, Habit, HeldOutScores, Limit, Verdict
from pan_verify.trial_results import Screening, Validation

Side = str | Sequence[str]
Texts = Iterable[str] | Reference | None

_LIMITS = {Basis.UNFAMILIAR_KIND: Limit.UNFAMILIAR, Basis.COHORT_NGRAMS: Limit.REFERENCE_NGRAMS}
_PAIRS_AT_ONCE, _REMEMBERED = 16, 10_000  # the second in texts
_CALL = "Call predict([(first, second), ...]), with a list even for one pair."
_CALL_WITH_DICT = 'Call predict(pairs.values()), or for one pair predict([(pair["first"], pair["second"])]).'
_CALL_WITH_TABLE = 'Call predict(zip(frame["first"], frame["second"])).'
_REFERENCE_CALL = "Pass reference=[text, text, ...]."
_ATTRIBUTE_CALL = "Call attribute([text, ...], candidates), with a list even for one text."
_GROUP_CALL = "Call group([text, text, ...], authors=None)."
_VALIDATE_CALL = 'Call validate({"name": [work, work, ...], ...}, length=None).'
_SCREEN_CALL = 'Call screen({"name": text, ...}, known={"name": [work, work, ...], ...}).'
_HABITS_CALL = "Call habits(known, questioned)."


class Verifier(LoadedModel[Model]):
    """Decides whether two texts share an author. Make one with `Verifier.load`."""

    _networks = NETWORKS

    def __init__(self, model: ModelFolder, runtime: str, words_only: bool = False) -> None:
        if words_only and not isinstance(NETWORKS.recipe_of(model), ContrastiveRecipe):
            raise UsageError(f"The model {model.path.name} cannot set punctuation aside. best and fast can.")
        super().__init__(model := migrated(model), runtime)
        self.words_only, self._traits = words_only, Memo[tuple[bool, str, bool]](_REMEMBERED)
        if words_only:
            cast(ContrastiveModel, self._model).use_words_only()
        # A model's calibration and held-out scores are those of whole texts.
        self._calibrations = {} if words_only else model.weights
        self._alone, self._with_reference = (
            Calibration.from_weights(self._calibrations, prefix) for prefix in ("", WITH_REFERENCE)
        )
        self.languages = tuple(
            names_in(model.weights[LANGUAGES]) if LANGUAGES in model.weights else [ENGLISH]
        )

    @classmethod
    def load(cls, model: str | Path | None = None, runtime: str = "auto", words_only: bool = False) -> Self:
        """As `LoadedModel.load`. With `words_only`, texts are compared without punctuation and case."""
        return cls(ModelFolder.open(cls._networks.package, model), runtime, words_only)

    def __reduce__(self) -> tuple[type[Self], tuple[Any, ...]]:
        return type(self), (self._saved, self._runtime, self.words_only)

    @property
    def takes_reference(self) -> bool:
        return self._model.takes_reference

    def narrowly_learnt(self, language: str) -> str:
        """A sentence, if the model learnt it from few writers or from one kind of text."""
        return self._model.collections.narrowly_learnt(language) if self._model.collections else ""

    def predict(self, pairs: Iterable[tuple[Side, Side]], reference: Texts = None) -> list[Verdict]:
        """Each side of a pair is a text, or several texts by one author. `reference` is ten or more texts
        of the same kind by other people, against which each pair is judged. What the sides share is left
        out."""
        call = (
            _CALL_WITH_TABLE if is_table(pairs) else _CALL_WITH_DICT if isinstance(pairs, Mapping) else _CALL
        )
        given, prepared = items_of(pairs, "Expected a list of pairs", call), self._prepare(reference)
        verdicts = [
            self._judged(blank, evidence) if evidence else blank
            for blank, evidence in self.uncalibrated(given, prepared)
        ]
        copies = sorted({name for verdict in verdicts for name in verdict.reference_copies})
        if copies and prepared is not reference:
            warnings.warn(f"Left out where they copy a text of the pair: {some_of(copies)}", stacklevel=2)
        return verdicts

    def uncalibrated(
        self, pairs: Iterable[object], reference: Reference | None
    ) -> Iterator[tuple[Verdict, Evidence | None]]:
        """Each pair's verdict without its figures, and what the network found. For `calibrate`."""
        remaining = map(_sides, pairs)
        while cases := [self._case(sides, reference) for sides in islice(remaining, _PAIRS_AT_ONCE)]:
            questions = [question for _, question in cases if question]
            evidence = iter(self._model.weigh(questions) if questions else [])
            yield from ((blank, next(evidence) if asked else None) for blank, asked in cases)

    def habits(self, known: Side, questioned: Side, top: int = 20, reference: Texts = None) -> list[Habit]:
        """The habits that moved the score most, either way. peng21 has none to name."""
        sides = Sides.of(_clean_side(known, _HABITS_CALL), _clean_side(questioned, _HABITS_CALL))
        _, question = self._case(sides, self._prepare(reference))
        return self._model.habits(question, top) if question else []

    def held_out_scores(self, length: int, like: Verdict | None = None) -> HeldOutScores | None:
        """For the stored pairs whose shorter side is nearest `length`, if the model has any. With `like`,
        for those that were judged as it was, and are of its kind if there are enough."""
        basis = Basis.COHORT if like and like.reference_size else Basis.FAMILIAR_KIND
        basis = next((b for b, limit in _LIMITS.items() if like and limit in like.limits), basis)
        return held_out_near(self._calibrations, length, basis, like.kind if like and like.familiar else None)

    def attribute(
        self,
        texts: arguments.Texts,
        candidates: arguments.ByWriter,
        closed: bool = False,
        reference: Texts = None,
        habits: int = 0,
    ) -> list[Attribution]:
        """Ranks the candidates for each text. Texts come as a list, or as a dict by name. `closed` rules out
        that none of the candidates wrote it. `habits` is how many to list for the first two."""
        model, prepared = self._collections("attribute texts"), self._prepare(reference)
        given, by_author = named_texts(texts, MOST_QUESTIONED, _ATTRIBUTE_CALL), named_candidates(candidates)
        limits.check(len(given) * len(by_author), MOST_RANKED, "pairs of a text and a candidate")
        questioned, *known = cleaned(given, *by_author.values())
        others = prepared.openings if prepared else []
        return attribute(model, questioned, dict(zip(by_author, known, strict=True)), others, closed, habits)

    def group(self, texts: arguments.Texts, authors: int | None = None, support: bool = False) -> Grouping:
        """Sorts texts by writer: into `authors` groups, or as many as the evidence shows. `support` also
        tries how firm each branch of the tree is."""
        from pan_verify.casework.grouping import group  # SciPy's clustering is slow to import

        model = self._collections("group texts")
        check_whole_number(authors, 1, "The number of authors", _GROUP_CALL)
        return group(model, cleaned(named_texts(texts, MOST_GROUPED, _GROUP_CALL))[0], authors, support)

    def validate(
        self, corpus: arguments.ByWriter, length: int | None = None, reference: Texts = None
    ) -> Validation:
        """Leaves out each work of a corpus in turn, and tries verification and attribution on it. Each text
        is a whole work. `length` cuts the one that is left out to so many characters."""
        from pan_verify.casework.validation import validate  # SciPy's optimisation is slow to import

        model, prepared = self._collections("be validated"), self._prepare(reference)
        check_whole_number(length, SHORTEST_PASSAGE, "The length, in characters,", _VALIDATE_CALL)
        return validate(
            self, model, cleaned_by_writer(corpus, "The corpus", _VALIDATE_CALL), length, prepared
        )

    def screen(self, submitted: arguments.ByWriter, known: arguments.ByWriter, habits: int = 0) -> Screening:
        """Checks each submission against the earlier works that are `known` under the same name. `habits` is
        how many to list for each."""
        model = self._collections("screen a class")
        texts = cleaned_by_writer(submitted, "The submissions", _SCREEN_CALL)
        limits.check(sum(map(len, texts.values())), MOST_SCREENED, "submissions")
        return screen(model, texts, cleaned_by_writer(known, "The earlier work", _SCREEN_CALL), habits)

    def _collections(self, task: str) -> Collections:
        if self._model.collections is None:
            raise UsageError(f"The model {self.name} cannot {task}. best and fast can.")
        return self._model.collections

    def _prepare(self, reference: Texts) -> Reference | None:
        if reference is None:
            return None
        if not self._model.takes_reference:
            raise UsageError(f"The model {self.name} cannot use a reference. best and fast can.")
        if isinstance(reference, Reference):
            return reference
        texts = items_of(reference, "The reference must be a list of texts", _REFERENCE_CALL)
        given = (checked(text, _REFERENCE_CALL) for text in islice(texts, MOST_TEXTS + 1))
        return Reference([(f"reference[{number}]", text) for number, text in enumerate(given)], clean)

    def _case(self, sides: Sides, reference: Reference | None) -> tuple[Verdict, Question | None]:
        """All of the verdict that needs no network, and the question for the network if there is one."""
        pair = sides.pair
        seems_english, (first, second), prose = zip(*self._traits.of_each(pair, _traits_of), strict=True)
        length, english = min(map(len, pair)), all(seems_english)
        blank = Verdict(NO_ANSWER, NO_ANSWER, length, english=english, languages=(first, second))
        blank = replace(blank, limits=sides.limits, shared_passages=sides.shared)
        if length < self._model.shortest_text:
            return replace(blank, too_short=True), None
        usable, copies = reference.serving(pair, first) if reference and first == second else ([], [])
        usable = usable[:MOST_IN_USE] if len(usable) >= FEWEST_IN_USE else []
        unknown = set() if usable else {first, second}.difference(self.languages)
        found = {
            Limit.DIFFERENT_LANGUAGES: first != second,
            Limit.NOT_ENGLISH: bool(unknown - {ENGLISH}),
            Limit.UNKNOWN_LANGUAGE: ENGLISH in unknown,
            Limit.NOT_PROSE: not all(prose),
            Limit.NARROWLY_LEARNT: first == second and bool(self.narrowly_learnt(first)),
            Limit.WORDS_ONLY: self.words_only,
            Limit.REFERENCE_COPY: bool(copies),
            Limit.REFERENCE_TOO_SMALL: bool(reference) and first == second and not usable,
        }
        named = (*blank.limits, *(name.value for name, applies in found.items() if applies))
        blank = replace(blank, limits=named, reference_size=len(usable), reference_copies=tuple(copies))
        # The other networks still give a figure for any text, as PAN's runs of them always had one.
        if self._model.takes_reference and not blank.judged:
            return blank, None
        return blank, Question(*pair, first, tuple(usable))

    def _judged(self, blank: Verdict, evidence: Evidence) -> Verdict:
        calibration = self._with_reference if evidence.basis >= Basis.COHORT else self._alone
        probability = 1 / (1 + math.exp(-calibration.apply(evidence.log_odds, evidence.cosine_test)))
        # The user's own labelled pairs have shown what their kind of text and a disagreement are worth.
        disagree = evidence.tests_disagree and not calibration.is_users
        found = {
            Limit.REFERENCE_UNLIKE: evidence.reference_unlike,
            Limit.UNFAMILIAR: evidence.basis is Basis.UNFAMILIAR_KIND and not calibration.is_users,
            Limit.REFERENCE_NGRAMS: evidence.basis is Basis.COHORT_NGRAMS,
            Limit.ALIKE_BUT_DISTANT: disagree and evidence.cosine_test > 0,
            Limit.NEAR_BUT_UNALIKE: disagree and evidence.cosine_test < 0,
        }
        return replace(
            blank,
            probability=probability,
            value=float(calibration.answers(probability)),
            kind=evidence.kind,
            familiar=evidence.familiar or calibration.is_users,
            limits=(*blank.limits, *(name.value for name, applies in found.items() if applies)),
            reference_size=0 if evidence.reference_unlike else blank.reference_size,
        )


def _traits_of(texts: Sequence[str]) -> list[tuple[bool, str, bool]]:
    return [(not is_plainly_not_english(text), language_of(text), is_prose(text)) for text in texts]


def _sides(pair: object) -> Sides:
    sides = tuple(islice(items_of(pair, "A pair must be a tuple of two texts", _CALL), 3))
    if len(sides) != 2:
        raise ArgumentTypeError(f"A pair must hold exactly two texts. {_CALL}")
    return Sides.of(_clean_side(sides[0], _CALL), _clean_side(sides[1], _CALL))


def _clean_side(side: object, call: str) -> list[str]:
    wanted = "A side must be a string or a list of strings"
    texts = [side] if isinstance(side, str) else list(items_of(side, wanted, call))
    return [clean_lines(checked(text, call)) for text in texts]
