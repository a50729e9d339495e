"""The authors that the inspector's embedding learns from, and the same as writers of paragraphs."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from typing import NamedTuple

from pan_common.embedding import examples as embedding
from pan_common.embedding.rates import SHORTEST_PASSAGE
from pan_common.io.author_texts import AuthorText, Text
from pan_common.io.errors import UsageError
from pan_common.text.typography import uniform, without_tags
from pan_style.data.training_corpus import Corpus, source_name
from pan_style.data.writers import Writer, length_of, paragraphs_of, writers_of
from pan_style.networks.inspector.config import Generated, InspectorRecipe

_AUTHORS_PER_FOLD = 6  # of the largest corpus


class Prompted(NamedTuple):
    """Each writer has one work, and is named after its prompt. A model's venue begins with its name."""

    people: list[Writer]
    models: list[list[Writer]]
    """By file."""


class Examples(NamedTuple):
    authors: embedding.Examples
    writers: dict[str, Writer]
    """By their names as authors."""

    prompted: Prompted

    @property
    def language(self) -> str:
        """That of the most authors. The texts on prompts are taken to be in it."""
        authors = Counter(corpus.language for corpus in self.authors.corpora for _ in corpus.authors)
        return authors.most_common(1)[0][0]


def choose_examples(recipe: InspectorRecipe, corpus: Corpus) -> Examples:
    if corpus.folders:
        raise UsageError("This recipe learns from .jsonl files of author-labelled texts, not PAN's folders.")
    files = [(source_name(path), texts) for path, texts in corpus.author_texts]
    sources, names = recipe.generated.sources if recipe.generated else [], {name for name, _ in files}
    joins = {name: other for name, other in recipe.documents.same_kind.items() if other in names}
    kinds = [(name, texts) for name, texts in files if name not in sources and name not in joins]
    pool = [
        Text(number, f"{number} {text.author}", text.work, partial(_clean, texts, index), text.venue)
        for number, (_, texts) in enumerate(kinds)
        for index, text in enumerate(texts)
        if text.text.strip()
    ]
    authors = embedding.choose_authors(recipe, pool, [name for name, _ in kinds], _AUTHORS_PER_FOLD)
    chosen = {author.name for own in authors.corpora for author in own.authors}
    writers = {
        f"{number} {writer.name}": writer
        for number, (name, texts) in enumerate(kinds)
        for writer in writers_of([texts, *(more for other, more in files if joins.get(other) == name)])
        if f"{number} {writer.name}" in chosen
    }
    generated = [[text for name, texts in files if name == source for text in texts] for source in sources]
    return Examples(authors, writers, _prompted(generated, recipe.generated))


def _clean(texts: Sequence[AuthorText], index: int) -> str:
    """As verification does, so that both systems train the same embedding."""
    return uniform(without_tags(texts[index].text))


def _prompted(files: Iterable[Iterable[AuthorText]], settings: Generated | None) -> Prompted:
    people, models = [], list[list[Writer]]()
    for texts in files:
        assert settings
        models.append([])
        for text in texts:
            work = paragraphs_of(text.text)
            if text.author not in settings.left_out and length_of(work) >= SHORTEST_PASSAGE:
                if text.author == settings.people:
                    people.append(Writer(text.work, text.venue, [work]))
                else:
                    models[-1].append(Writer(text.work, f"{text.author} {text.venue}", [work]))
    return Prompted(sorted(people, key=lambda writer: writer.venue), list(filter(None, models)))
