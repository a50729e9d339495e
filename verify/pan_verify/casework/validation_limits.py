"""What limits a validation, in words, with what would help."""

from collections.abc import Mapping, Sequence

from pan_common.embedding.rates import SHORTEST_PASSAGE
from pan_common.io.display import counted
from pan_common.io.inputs import some_of
from pan_common.text.language import language_name
from pan_verify.casework.attribution_limits import of_known_texts, of_own_ngrams, of_reference
from pan_verify.casework.exhibits import Exhibit, Exhibits
from pan_verify.casework.limits import ASK_FOR_REFERENCE
from pan_verify.results import Limit, Verdict
from pan_verify.trial_results import Fold, Validation

ENOUGH_WRITERS = 10
_CALIBRATION_LOSS = 0.15  # bits


def of_figures(found: Validation, has_reference: bool) -> dict[str, str]:
    if found.intervals["accuracy"][0] <= found.attribution["chance"]:
        return {
            "chance": "These trials do not show that the method beats a blind guess on such texts. Check the "
            "writers' names, and try more or longer works."
        }
    cllr, least = found.verification["cllr"], found.verification["cllr_min"]
    if cllr and cllr >= 1:
        remedy = "calibrate" if has_reference else "--reference or calibrate"
        return {
            "ratios_mislead": "The ratios of compare did more harm than good here (Cllr of 1 or more). Do "
            f"not rely on them for such texts. {remedy} may help."
        }
    if (
        cllr
        and least is not None
        and cllr - least > _CALIBRATION_LOSS
        and len(found.writers) >= ENOUGH_WRITERS
    ):
        return {
            "poorly_calibrated": "The ratios are too weak or too strong for such texts. calibrate can mend "
            "that; then validate the new model on other writers."
        }
    return {}


def of_corpus(
    exhibits: Exhibits,
    known: Mapping[str, Sequence[Exhibit]],
    language: str,
    reference_size: int,
    is_learnt: bool,
) -> dict[str, str]:
    every = [text for own in exhibits.known.values() for text in own]
    found = of_known_texts(every) | of_reference(exhibits, language, reference_size)
    if foreign := [text.name for text in every if text.text and text.language != language]:
        found["known_in_other_languages"] = (
            f"Not in {language_name(language)}, and left out: {some_of(foreign)}."
        )
    if missing := [author for author in exhibits.known if author not in known]:
        found["candidates_left_out"] = (
            f"Left out, for want of {SHORTEST_PASSAGE} characters of their own: {some_of(missing)}."
        )
    return found | ({} if is_learnt else of_own_ngrams(language))


def of_folds(folds: Sequence[Fold], authors: Sequence[str], works: int, length: int | None) -> dict[str, str]:
    """`works` could have been left out."""
    found, tested = {}, {fold.author for fold in folds}
    if len(tested) < ENOUGH_WRITERS:
        found["few_writers"] = (
            f"{len(tested)} writers give only a rough idea, and the ranges may be too narrow. "
            f"{ENOUGH_WRITERS} or more would help."
        )
    if len(folds) < works:
        found["sampled"] = f"Of {works:,} works, {len(folds):,} were tried, drawn evenly from the writers."
    elif untested := [author for author in authors if author not in tested]:
        found["one_work"] = f"With no work to spare, these were only candidates: {some_of(untested)}."
    if shorter := sum(fold.length < (length or 0) for fold in folds):
        found["shorter_than_asked"] = (
            f"Of the {len(folds):,} works, {shorter:,} had under {length:,} characters, and went in whole."
        )
    return found


def of_verdicts(verdicts: Sequence[Verdict]) -> dict[str, str]:
    found, total = {}, counted(len(verdicts), "pair")
    if unjudged := [verdict for verdict in verdicts if not verdict.judged]:
        unknown = any({Limit.NOT_ENGLISH, Limit.UNKNOWN_LANGUAGE} & {*verdict.limits} for verdict in unjudged)
        found["pairs_not_judged"] = (
            f"Of {total}, {len(unjudged):,} could not be judged, for their length or language, and are in no "
            f"figure.{f' To judge them, {ASK_FOR_REFERENCE}.' * unknown}"
        )
    if unfamiliar := sum(Limit.UNFAMILIAR in verdict.limits for verdict in verdicts):
        found[Limit.UNFAMILIAR.value] = (
            f"Of {total}, {unfamiliar:,} are unlike every kind of text that the model learnt from, so their "
            "ratios were held under 10. --reference or calibrate may give firmer answers."
        )
    if unused := sum(Limit.REFERENCE_UNLIKE in verdict.limits for verdict in verdicts):
        found[Limit.REFERENCE_UNLIKE.value] = (
            f"For {unused:,} of {total} the reference was of another kind than the texts, and was not used."
        )
    return found
