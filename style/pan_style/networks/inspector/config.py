"""The settings of an inspector recipe."""

from dataclasses import dataclass
from typing import Annotated

from msgspec import Meta

from pan_common.embedding.config import EmbeddingRecipe
from pan_common.training.cost import Cost

_SECONDS_PER_DOCUMENT = 0.15


@dataclass(frozen=True)
class Documents:
    """Those that are assembled, to fit the weighing of a change and its thresholds."""

    count: Annotated[int, Meta(ge=20)]
    false_alarms: Annotated[float, Meta(gt=0, lt=1)]
    false_alarms_in_one_work: Annotated[float, Meta(gt=0, lt=1)]
    same_kind: dict[str, str]
    """Files that only add works to another one's authors. The embedding does not learn from them."""


@dataclass(frozen=True)
class Generated:
    """Files in which an author is a language model, and a work is a prompt."""

    source: str | list[str]
    """Each gets a probe of its own: one generation of models writes so unlike another that a probe for both
    is poor at either."""

    people: str
    """The author that stands for many different people."""

    left_out: list[str]
    false_alarms: Annotated[float, Meta(gt=0, lt=1)]

    @property
    def sources(self) -> list[str]:
        return [self.source] if isinstance(self.source, str) else self.source


@dataclass(frozen=True, kw_only=True)
class InspectorRecipe(EmbeddingRecipe):
    documents: Documents
    generated: Generated | None = None

    @property
    def shares_split(self) -> tuple[float, float, float]:
        """At a join of any document and of one work, and by a probe."""
        by_a_probe = self.generated.false_alarms if self.generated else 0
        return self.documents.false_alarms, self.documents.false_alarms_in_one_work, by_a_probe


def estimate_cost(recipe: InspectorRecipe, training_problems: int, answered_problems: int) -> Cost:
    seconds = recipe.training_seconds(training_problems) + _SECONDS_PER_DOCUMENT * recipe.documents.count
    return Cost(seconds, _SECONDS_PER_DOCUMENT * answered_problems)
