"""The authors that `best` and `fast` learn from."""

from pan_common.embedding.examples import Examples, choose_authors
from pan_verify.data.training_corpus import Corpus
from pan_verify.networks.contrastive.config import ContrastiveRecipe


def choose_examples(recipe: ContrastiveRecipe, corpus: Corpus) -> Examples:
    paired = [text for pair in corpus.pairs for text in (pair.first, pair.second)]
    return choose_authors(recipe, corpus.texts + paired, corpus.names)
