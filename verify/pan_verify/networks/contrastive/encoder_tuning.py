"""Fine-tunes BERT so that fragments of one author's different works get like vectors."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from pan_common.embedding.authors import Author, Corpus, Sampler
from pan_common.embedding.rates import Passage
from pan_common.encoder.source import read_architecture
from pan_common.encoder.tokenizer import Tokenizer
from pan_common.io.progress import progress
from pan_common.runtime.keras_backend import keras, ops
from pan_common.text.sentences import peng21_fragments
from pan_common.training.fine_tuning import clipped_adam, fit_bert
from pan_common.training.fitting import Batch
from pan_common.training.run import TrainingRun
from pan_verify.networks.contrastive.config import FRAGMENT_TOKENS, ContrastiveRecipe
from pan_verify.networks.contrastive.second_opinion import PROJECTION

_GROUP = 16  # authors of one corpus, who are each other's strangers


def tune_encoder(run: TrainingRun[ContrastiveRecipe], corpora: Sequence[Corpus]) -> np.ndarray:
    """Makes the result the run's encoder, and gives the matrix that turns its vectors into style."""
    settings, source = run.recipe.second_opinion, run.source
    assert settings and source
    tokenizer, every_token = source.tokenizer(), np.arange(read_architecture(source.folder)["vocab_size"])
    pools = [
        [_tokenized(author, tokenizer) for author in corpus.with_two_works]
        for corpus in progress(corpora, len(corpora), "tokenizing", "corpora")
    ]
    pools = [pool for pool in pools if len(pool) > 1]
    shares = np.sqrt([len(pool) for pool in pools])
    opening, closing = tokenizer.pack([""])[0].token_ids
    length, size = settings.fragments_per_side * FRAGMENT_TOKENS, settings.authors_per_step

    def batch_at(step: int) -> Batch:
        sampler = Sampler(np.random.default_rng([run.recipe.seed, step]), every_token)
        authors: list[Author] = []
        pool = pools[sampler.random.choice(len(pools), p=shares / shares.sum())]
        while len(authors) < size:  # runs of neighbours, who share a venue; a small corpus's recur
            authors += sampler.neighbours(pool, min(_GROUP, size - len(authors)), 2 * _GROUP)
        sides = [
            np.resize(side.uses, length) for a in authors for side in sampler.two_passages(a, length, length)
        ]
        tokens = np.reshape(sides, (-1, FRAGMENT_TOKENS)).astype(np.int32)
        tokens = np.pad(tokens, ((0, 0), (1, 1)), constant_values=(opening, closing))
        inputs = {"token_ids": tokens, "segment_ids": 0 * tokens, "padding_mask": np.ones_like(tokens)}
        numbers = np.unique([author.name for author in authors], return_inverse=True)[1]
        return inputs, np.repeat(numbers, 2 * settings.fragments_per_side).astype(np.int32)

    def loss(authors: Any, vectors: Any) -> Any:
        """Each side picks out its author's other side among the strangers'."""
        vectors = ops.reshape(ops.normalize(vectors), (-1, 2, settings.fragments_per_side, settings.width))
        first, second = ops.unstack(ops.normalize(ops.mean(vectors, 2)), 2, 1)  # (authors, width)
        authors = ops.reshape(authors, (-1, 2 * settings.fragments_per_side))[:, 0]
        recurs = ops.cast(ops.equal(authors[:, None], authors), "float32") - ops.eye(ops.shape(first)[0])
        logits = settings.logit_scale * ops.matmul(first, ops.transpose(second)) - 1e4 * recurs
        return ops.mean((ops.logsumexp(logits, 0) + ops.logsumexp(logits, 1)) / 2 - ops.diagonal(logits))

    def compiled(bert: keras.Model) -> keras.Model:
        project = keras.layers.Dense(settings.width, use_bias=False, dtype="float32")
        network = keras.Model(bert.input, project(bert.output))
        if run.start and PROJECTION in run.start:
            project.set_weights([run.start[PROJECTION]])
        network.compile(clipped_adam(settings.learning_rate, settings.steps), loss)
        return network

    network, _ = fit_bert(run, compiled, batch_at, settings.steps, run.recipe.tuning)
    return network.layers[-1].get_weights()[0]


def _tokenized(author: Author, tokenizer: Tokenizer) -> Author:
    """With tokens in the place of habits and of characters, so that `Sampler` draws them."""
    fragments = [list(peng21_fragments(work)) for work in author.works]
    packed = iter(tokenizer.pack(list(chain.from_iterable(fragments))))
    works = [np.array([t for _ in own for t in next(packed).token_ids[1:-1]], np.int32) for own in fragments]
    return replace(author, counted=[Passage(tokens, len(tokens)) for tokens in works])
