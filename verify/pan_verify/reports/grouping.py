"""The page and the figures that group writes."""

import math
import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from pan_common.io.display import CAUTION, counted
from pan_common.reports.figures import Figure
from pan_common.reports.page import write_page
from pan_verify.casework.comparison import ratio_in_words
from pan_verify.casework.sizes import MOST_RESAMPLED
from pan_verify.collection_results import Grouping
from pan_verify.reports.pictures.dendrogram import dendrogram
from pan_verify.reports.pictures.figures import figures
from pan_verify.reports.pictures.heat_map import heat_map
from pan_verify.reports.pictures.selection import select
from pan_verify.reports.pictures.text_map import text_map

MOST_PAIRS = 200


def write_report(path: Path, grouping: Grouping, model_name: str, notes: Mapping[str, str]) -> None:
    several = [group for group in grouping.groups if len(group) > 1]
    single = sorted(group[0] for group in grouping.groups if len(group) == 1)
    alone = [text for text in single if grouping.lengths[text]]
    numbers = _numbers(grouping)
    judged = sum(map(bool, grouping.lengths))
    drawn = select(grouping, numbers)
    enough = len(drawn.texts) > 1
    write_page(
        path,
        "pan_verify.reports",
        "group.html",
        headline=_headline(len(several), len(alone), judged),
        names=grouping.names,
        labels=_without_common_folder(grouping.names),
        groups=several,
        numbers=numbers,
        alone=alone,
        unjudged=[text for text in single if not grouping.lengths[text]],
        judged=judged,
        pairs=math.comb(judged, 2),
        links=grouping.links[:MOST_PAIRS],
        more_links=len(grouping.links) > MOST_PAIRS,
        ratio_in_words=lambda log_ratio: ratio_in_words(math.exp(log_ratio)),
        model=model_name,
        caution=CAUTION,
        limits=list(dict.fromkeys([*notes.values(), *grouping.limits.values()])),
        drawn=drawn,
        most_resampled=MOST_RESAMPLED,
        tree=dendrogram(drawn, grouping.cut) if enough else None,
        heat=heat_map(drawn) if enough else None,
        map=text_map(drawn) if len(drawn.texts) > 2 else None,
    )


def figures_of(grouping: Grouping) -> dict[str, Figure]:
    drawn, labels = select(grouping, _numbers(grouping)), _without_common_folder(grouping.names)
    return figures(drawn, [labels[text] for text in drawn.texts], grouping.cut)


def _numbers(grouping: Grouping) -> dict[int, int]:
    """Each text's group, unless it is on its own."""
    return {text: number for number, group in enumerate(grouping.groups, 1) if group[1:] for text in group}


def _headline(groups: int, alone: int, judged: int) -> str:
    if not groups:
        return "No two texts were grouped" if judged > 1 else "Too few texts to group"
    if not alone:
        return counted(groups, "group")
    return (
        f"{counted(groups, 'group')}, and {counted(alone, 'text')} on {'its' if alone == 1 else 'their'} own"
    )


def _without_common_folder(names: Sequence[str]) -> list[str]:
    """The pictures have little room for a name."""
    common = os.path.commonprefix(list(names))  # noqa: RUF071 (names need not be paths)
    start = max(common.rfind("/"), common.rfind(os.sep)) + 1
    return [name[start:] or name for name in names]
