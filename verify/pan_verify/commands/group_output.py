"""A grouping as lines, as JSON and as CSV. `notes` are the limits from reading."""

from collections.abc import Iterator, Mapping

from pan_common.io.display import counted, printable, probability
from pan_common.io.own_output import MATRIX_CORNER
from pan_common.io.run_record import record_as_json
from pan_common.io.spreadsheet import LINE_END, MARK, cells
from pan_verify.collection_results import TREE_TOP, Grouping
from pan_verify.commands.many_texts import CLOSING_LINES, aligned, joined_limits, limit_lines

_PAIRS_SHOWN = 10
_STEPS = 1000  # in a unit of the matrix


def as_lines(grouping: Grouping, notes: Mapping[str, str]) -> Iterator[str]:
    names, lengths = grouping.names, grouping.lengths
    shared = [group for group in grouping.named_groups if len(group) > 1]
    single = [group[0] for group in grouping.groups if len(group) == 1]
    alone = [names[place] for place in single if lengths[place]]
    unjudged = [names[place] for place in single if not lengths[place]]
    not_judged = f", and {len(unjudged):,} not judged" if unjudged else ""
    yield (
        f"{counted(len(names), 'text')}: {counted(len(shared), 'group')} that may each have one writer, "
        f"{counted(len(alone), 'text')} on {'its' if len(alone) == 1 else 'their'} own{not_judged}."
    )
    for number, group in enumerate(shared, 1):
        yield from _listed(f"Group {number}, {len(group):,} texts", group)
    yield from _listed("On their own", alone)
    yield from _listed("Not judged", unjudged)
    if grouping.links:
        pairs = counted(len(names) * (len(names) - 1) // 2, "pair")
        yield f"\nMost likely to share a writer, of {pairs}:"
        shown = grouping.links[:_PAIRS_SHOWN]
        yield from aligned(
            [(probability(p.probability).rjust(5), names[p.first], names[p.second]) for p in shown]
        )
    yield from limit_lines(joined_limits(grouping.limits, notes).values(), "this answer")
    yield CLOSING_LINES


def as_json(
    grouping: Grouping, notes: Mapping[str, str], unreadable: object, model: str
) -> dict[str, object]:
    pairs = [
        {
            "files": [grouping.names[link.first], grouping.names[link.second]],
            "log_likelihood_ratio": link.log_likelihood_ratio,
            "probability": link.probability,
        }
        for link in grouping.links
    ]
    return {
        "groups": grouping.named_groups,
        "pairs": pairs,
        "limits": joined_limits(grouping.limits, notes),
        "unreadable": unreadable,
        "model": model,
        "record": record_as_json(),
    }


def as_csv(grouping: Grouping) -> Iterator[str]:
    """A row at a time. Each value's spelling is looked up, since there may be a hundred million."""
    import numpy as np

    top = round(TREE_TOP * _STEPS)
    spellings = np.array([f"{step / _STEPS:g}" for step in range(-top, top + 1)], dtype=object)
    yield MARK + cells([MATRIX_CORNER, *grouping.names]) + LINE_END
    for name, row in zip(grouping.names, grouping.log_likelihood_ratios, strict=True):
        steps = np.rint(row.astype(np.float64) * _STEPS).astype(np.intp)
        yield f"{cells([name])},{','.join(spellings.take(steps + top, mode='clip').tolist())}{LINE_END}"


def _listed(title: str, names: list[str]) -> Iterator[str]:
    if names:
        yield f"\n{title}:"
        yield from (f"  {printable(name)}" for name in names)
