"""The verification networks, and what a Verifier asks of one that is loaded."""

from collections.abc import Sequence
from typing import Protocol

from pan_common.networks import Registry
from pan_verify.data.training_corpus import Corpus
from pan_verify.networks import contrastive, peng21, profile
from pan_verify.networks.contrastive.collections import Collections
from pan_verify.networks.evidence import Evidence, Question
from pan_verify.networks.recipe_migration import migrated
from pan_verify.results import Habit


class Model(Protocol):
    shortest_text: int
    takes_reference: bool
    """If so, a question in a language that the model was not trained on always comes with one."""

    @property
    def collections(self) -> Collections | None:
        """None if it cannot attribute and group."""

    def weigh(self, questions: Sequence[Question]) -> list[Evidence]: ...

    def habits(self, question: Question, top: int) -> list[Habit]: ...


NETWORKS = Registry[Corpus, Model](
    "pan_verify", {"contrastive": contrastive, "peng21": peng21}, {"profile": profile}, migrated
)
