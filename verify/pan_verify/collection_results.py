"""What a Verifier returns for collections of texts."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import numpy as np

    from pan_common.text.concordance import InContext

PRIOR_OF_NONE = 1 / 3
"""Before a text is read. The candidates share the rest equally."""

NAMED_FROM = 0.8
"""The probability at which a candidate is named."""

NONE_OF_THESE, CANNOT_TELL = "None of these", "Cannot tell"

TREE_TOP = 16.0
"""No log likelihood ratio in a `Grouping` is further from 0."""


class Candidate(NamedTuple):
    author: str
    probability: float


@dataclass(frozen=True, slots=True)
class Contrast:
    """A habit that sets the likeliest candidate apart from the second."""

    kind: str
    """Either "words" or "characters"."""

    text: str
    weight: float
    """Above 0 towards the first candidate, below 0 towards the second."""

    rates: tuple[float, float, float]
    """Uses per 1,000 characters in the questioned text, and in the first and the second candidate's."""

    passages: tuple["InContext | None", ...] = ()
    """A use in each of those, where one was found."""


@dataclass(frozen=True, slots=True)
class LeftOut:
    """A known text, attributed as if it were questioned."""

    name: str
    length: int
    author: str
    first_choice: str
    named: str | None
    """What `Attribution.author` would have been."""

    named_if_absent: str | None
    """The same with all of its author's texts taken away, when any name is wrong."""


@dataclass(frozen=True, slots=True)
class SelfTest:
    """How the known texts of the candidates who have several fare when each is left out in turn."""

    texts: tuple[LeftOut, ...]
    tried_absent: bool = True
    """False if closed, or if taking an author away would leave nobody to judge against."""

    @property
    def first_choices_right(self) -> int:
        return sum(text.first_choice == text.author for text in self.texts)

    @property
    def named_rightly(self) -> int:
        return sum(text.named == text.author for text in self.texts)

    @property
    def named_wrongly(self) -> int:
        return sum(text.named not in (None, text.author) for text in self.texts)

    @property
    def named_if_absent(self) -> int:
        return sum(text.named_if_absent is not None for text in self.texts)


@dataclass(frozen=True, slots=True)
class Attribution:
    """Who among the candidates wrote one questioned text."""

    name: str
    candidates: tuple[Candidate, ...]
    """Likeliest first. Those who could not be compared with the text come last, with a probability of 0."""

    none: float
    """The probability that none of them did. With the candidates' it sums to 1."""

    author: str | None
    """None unless the evidence supports a name."""

    length: int
    """The characters that were compared, after shared passages were left out."""

    judged: bool = True
    """False where the text could not be compared at all. The probabilities are then those from beforehand."""

    limits: Mapping[str, str] = field(default_factory=dict)
    """What limits the answer: a sentence for each name."""

    shared_with: tuple[str, ...] = ()
    """The known texts that it copies, wholly or in part."""

    habits: tuple[Contrast, ...] = ()
    self_test: SelfTest | None = None
    """One for all the texts in a language. None if no candidate has two texts."""

    delta_choice: str | None = None
    """The first choice of Cosine Delta, as a second opinion. It decides nothing."""

    @property
    def answer(self) -> str:
        """The name, or why there is none."""
        if self.author is not None:
            return self.author
        is_none = self.judged and all(self.none > candidate.probability for candidate in self.candidates[:1])
        return NONE_OF_THESE if is_none else CANNOT_TELL


class Link(NamedTuple):
    """Two texts that may share a writer, by their places in `Grouping.names`."""

    first: int
    second: int
    log_likelihood_ratio: float
    probability: float
    """Of one writer, given how few of the collection's pairs seem to have one."""


@dataclass(frozen=True, slots=True, eq=False)
class Grouping:
    """A collection sorted by writer. Texts are given by their places in `names`."""

    names: tuple[str, ...]
    groups: tuple[tuple[int, ...], ...]
    """Largest first. Each text is in exactly one."""

    links: tuple[Link, ...]
    """The likeliest pairs, likeliest first. Copies are not among them."""

    log_likelihood_ratios: "np.ndarray"
    """Natural logarithms, of one writer against two: shape (texts, texts). 0 on the diagonal, and for a pair
    that could not be judged."""

    tree: "np.ndarray"
    """SciPy's linkage matrix of all the texts. A height is `TREE_TOP` less the mean log likelihood ratio
    between the two branches, so no height is below 0."""

    cut: float
    """The height at which the tree was cut."""

    lengths: tuple[int, ...]
    """The characters of each text that were compared: 0 for one that could not be judged."""

    limits: Mapping[str, str] = field(default_factory=dict)

    support: "np.ndarray | None" = None
    """For each row of `tree`, the share of trees from resampled habits that have just that branch. It is nan
    for one that was not tried, and None unless it was asked for."""

    @property
    def named_groups(self) -> list[list[str]]:
        return [[self.names[place] for place in group] for group in self.groups]
