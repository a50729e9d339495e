"""Scores pairs by profiles: each text gets a profile, and a small head compares the two."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from pan_common.artifacts.model_folder import ModelFolder
from pan_common.artifacts.weights import assign
from pan_common.embedding.rates import LONGEST_PASSAGE, SHORTEST_PASSAGE
from pan_common.encoder.encoder import Encoder
from pan_common.encoder.source import EncoderSource
from pan_common.runtime.choice import Runtime
from pan_common.runtime.extras import require_extra
from pan_common.runtime.loading import load_forward
from pan_verify.networks.evidence import Evidence, Question
from pan_verify.networks.profile.config import ProfileRecipe
from pan_verify.networks.profile.features import Features, pair_features
from pan_verify.networks.profile.measurement import bert_vectors, root_rates
from pan_verify.networks.profile.space import Profiles, Space
from pan_verify.networks.profile.stored_names import from_stored
from pan_verify.networks.profile.stylometry import Vocabulary
from pan_verify.results import Habit

if TYPE_CHECKING:
    import keras

_PASSAGES_AT_ONCE = 64


class ProfileModel:
    shortest_text = SHORTEST_PASSAGE
    takes_reference = False
    collections = None

    def __init__(self, recipe: ProfileRecipe, model: ModelFolder, runtime: Runtime) -> None:
        require_extra("keras", "The network profile")
        weights = from_stored(model.weights)
        self._vocabulary = Vocabulary(weights["small_words"], weights["buckets"])
        channels = ["stylometry", "bert"] if recipe.encoder else ["stylometry"]
        self._spaces = {channel: Space.from_weights(weights, channel) for channel in channels}
        if recipe.encoder:
            self._encoder = Encoder(EncoderSource.of_model(recipe.encoder, model), runtime)
            self._fragments = recipe.fragments

        def build() -> "keras.Model":
            from pan_verify.networks.profile.network import build_head

            return assign(build_head(weights, recipe.head_width), weights)

        self._head = load_forward(model.fingerprint, build, runtime)

    def weigh(self, questions: Sequence[Question]) -> list[Evidence]:
        features = self.features([(question.first, question.second) for question in questions])
        return [Evidence(log_odds) for log_odds in self._head(features)[:, 0].tolist()]

    def features(self, pairs: Sequence[tuple[str, str]]) -> Features:
        rows: dict[str, int] = {}
        first, second = np.array([[rows.setdefault(text, len(rows)) for text in pair] for pair in pairs]).T
        profiles = {channel: self._profiles(channel, list(rows)) for channel in self._spaces}
        lengths = np.array([len(text) / len(split_evenly(text)) for text in rows])
        return pair_features(self._spaces, profiles, lengths, first, second)

    def habits(self, question: Question, top: int) -> list[Habit]:
        """The stylometric similarity is a sum over habits; these are its largest terms with a wording."""
        known, questioned = question.first, question.second
        first, second = self._profiles("stylometry", [known, questioned]).directions
        terms = (first * second).mean(0)
        names = self._vocabulary.name(known) | self._vocabulary.name(questioned)
        rates = [1000 * self._vocabulary.count(text).sum(0) / len(text) for text in (known, questioned)]
        return [
            Habit(*names[column], float(terms[column]), (float(rates[0][column]), float(rates[1][column])))
            for column in sorted(names, key=lambda column: -abs(terms[column]))[:top]
        ]

    def _profiles(self, channel: str, texts: Sequence[str]) -> Profiles:
        by_text = [split_evenly(text) for text in texts]
        every = [passage for own in by_text for passage in own]
        groups = [
            every[start : start + _PASSAGES_AT_ONCE] for start in range(0, len(every), _PASSAGES_AT_ONCE)
        ]
        found = Profiles.joined([self._profile_passages(channel, group) for group in groups])
        return found.means([len(own) for own in by_text])

    def _profile_passages(self, channel: str, texts: Sequence[str]) -> Profiles:
        lengths = np.array([len(text) for text in texts])
        if channel == "bert":
            measured = bert_vectors(self._encoder, texts, self._fragments)
        else:
            measured = root_rates(np.array([self._vocabulary.count(text) for text in texts]), lengths)
        return self._spaces[channel].profiles(measured, lengths)


def split_evenly(text: str) -> list[str]:
    """A long text in equal parts, each of a length that the model is calibrated on."""
    count = -(-len(text) // LONGEST_PASSAGE)
    return [text[len(text) * part // count : len(text) * (part + 1) // count] for part in range(count)]
