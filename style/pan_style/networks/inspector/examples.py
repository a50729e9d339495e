"""The writers that the inspector learns from: one corpus for each kind of text and language."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pan_common.embedding import authors as embedding
from pan_common.embedding.rates import SHORTEST_PASSAGE
from pan_common.io.author_texts import AuthorText
from pan_common.io.display import counted
from pan_common.io.errors import UsageError
from pan_common.text.language import language_of
from pan_common.training.splits import hash_fraction
from pan_style.data.training_corpus import Corpus, source_name
from pan_style.data.writers import Writer, length_of, paragraphs_of, writers_of
from pan_style.networks.inspector.config import Generated, InspectorRecipe

log = logging.getLogger(__name__)

_FEWEST_AUTHORS, _AUTHORS_PER_FOLD = 8, 10  # of a corpus; of the largest


class Prompted(NamedTuple):
    """Each writer has one work, and is named after its prompt. A model's venue includes its name."""

    people: list[Writer]
    models: list[Writer]


class Examples(NamedTuple):
    corpora: list[embedding.Corpus]
    writers: list[dict[str, Writer]]
    """Of each corpus, by name."""

    names: list[str]
    prompted: Prompted

    @property
    def language(self) -> str:
        """That of the most authors. The texts on prompts are taken to be in it."""
        authors = Counter(corpus.language for corpus in self.corpora for _ in corpus.authors)
        return authors.most_common(1)[0][0]


def choose_examples(recipe: InspectorRecipe, corpus: Corpus) -> Examples:
    if corpus.folders:
        raise UsageError("This recipe learns from .jsonl files of author-labelled texts, not PAN's folders.")
    files = defaultdict(list)
    for path, texts in corpus.author_texts:
        files[recipe.data.same_kind.get(source_name(path), source_name(path))].append(texts)
    generated = files.pop(recipe.generated.source, []) if recipe.generated else []
    examples = Examples([], [], [], _prompted((text for own in generated for text in own), recipe.generated))
    for name, own in files.items():
        for language, writers in _by_language(writers_of(own), recipe).items():
            if len(writers) < _FEWEST_AUTHORS:
                log.warning(
                    f"{name}: leaving out {counted(len(writers), 'author')} in {language}, as too few"
                )
                continue
            authors = [_author(writer, recipe.data.most_characters) for writer in writers]
            examples.corpora.append(embedding.Corpus(len(examples.corpora), language, authors))
            examples.writers.append({writer.name: writer for writer in writers})
            examples.names.append(name)
    needed = _AUTHORS_PER_FOLD * recipe.trials.folds
    if max((len(own.with_two_works) for own in examples.corpora), default=0) < needed:
        raise UsageError(
            f"Too few authors have two texts from different works: this recipe needs {needed} in one file, "
            "and in one language."
        )
    return examples


def _by_language(writers: Sequence[Writer], recipe: InspectorRecipe) -> dict[str, list[Writer]]:
    """Neighbours share a venue where they can."""
    usable = [writer for writer in writers if writer.length >= 2 * SHORTEST_PASSAGE]
    usable.sort(key=lambda writer: (len(writer.works) < 2, hash_fraction(writer.name, recipe.seed)))
    found = defaultdict(list)
    for writer in sorted(usable[: recipe.data.most_authors], key=lambda writer: writer.venue):
        found[language_of(" ".join(text for work in writer.works for text in work))].append(writer)
    return found


def _author(writer: Writer, most_characters: int) -> embedding.Author:
    """Each work gives its share, from its middle."""
    spare = max(1 - most_characters / writer.length, 0)
    texts = [" ".join(work) for work in writer.works]
    margins = [int(len(text) * spare / 2) for text in texts]
    works = [text[margin : len(text) - margin] for text, margin in zip(texts, margins, strict=True)]
    return embedding.Author(writer.name, writer.venue, works)


def _prompted(texts: Iterable[AuthorText], settings: Generated | None) -> Prompted:
    prompted = Prompted([], [])
    for text in texts:
        assert settings
        work = paragraphs_of(text.text)
        if text.author not in settings.left_out and length_of(work) >= SHORTEST_PASSAGE:
            if text.author == settings.people:
                prompted.people.append(Writer(text.work, text.venue, [work]))
            else:
                prompted.models.append(Writer(text.work, f"{text.author} {text.venue}", [work]))
    prompted.people.sort(key=lambda writer: writer.venue)
    return prompted
