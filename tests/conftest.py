"""Real parts at a tiny size: a BERT folder, corpora, and models trained on them."""

import json
import os
import random
import string
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import save_file

from run_inputs import SENTENCES, reworded

CHECKOUT = Path(__file__).parent.parent
WIDTH, DEPTH = 16, 2


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    """Tests neither read nor fill the user's cache of exports. CI names one that its other steps use too."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PAN_CACHE", os.environ.get("PAN_TEST_CACHE") or str(tmp_path_factory.mktemp("exports")))
        patch.delenv("PAN_MODEL", raising=False)
        yield


@pytest.fixture(scope="session")
def shared():
    folder = Path(os.environ.get("PAN_REFERENCE", CHECKOUT.parent / "shared"))
    if not (folder / "golden").is_dir():
        pytest.skip("PAN's reference cases are absent; PAN_REFERENCE names their folder")
    return folder


@pytest.fixture(scope="module")
def verifier():
    from pan_verify import Verifier

    return Verifier.load("fast")


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """A BERT with random weights, as Hugging Face would save it."""
    folder = tmp_path_factory.mktemp("tiny-bert")
    special = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    words = sorted(
        {word for text in SENTENCES for sentence in text for word in sentence.split() if word.isalpha()}
    )
    letters = [*string.ascii_letters, *string.digits]
    vocabulary = dict.fromkeys(
        [*special, *letters, *string.punctuation, *(f"##{c}" for c in letters), *words]
    )
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "normalizer": {
            "type": "BertNormalizer",
            "clean_text": True,
            "handle_chinese_chars": True,
            "strip_accents": None,
            "lowercase": False,
        },
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 2], "sep": ["[SEP]", 3]},
        "model": {
            "type": "WordPiece",
            "unk_token": "[UNK]",
            "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100,
            "vocab": {token: number for number, token in enumerate(vocabulary)},
        },
    }
    config = {
        "model_type": "bert",
        "vocab_size": len(vocabulary),
        "hidden_size": WIDTH,
        "num_hidden_layers": DEPTH,
        "num_attention_heads": 2,
        "intermediate_size": 2 * WIDTH,
        "max_position_embeddings": 512,
    }
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    (folder / "config.json").write_text(json.dumps(config))
    save_file(_random_bert(len(vocabulary)), folder / "model.safetensors")
    return folder


def _random_bert(vocabulary_size):
    chance = np.random.default_rng(0)
    tables = {"word": vocabulary_size, "position": 512, "token_type": 2}
    weights = {
        f"embeddings.{name}_embeddings.weight": chance.normal(0, 1, (n, WIDTH)) for name, n in tables.items()
    }
    dense, norms = {"pooler": (WIDTH, WIDTH)}, ["embeddings"]
    for layer in (f"encoder.layer.{index}" for index in range(DEPTH)):
        dense |= {f"{layer}.attention.self.{part}": (WIDTH, WIDTH) for part in ("query", "key", "value")}
        dense[f"{layer}.attention.output.dense"] = WIDTH, WIDTH
        dense[f"{layer}.intermediate.dense"] = 2 * WIDTH, WIDTH
        dense[f"{layer}.output.dense"] = WIDTH, 2 * WIDTH
        norms += [f"{layer}.attention.output", f"{layer}.output"]
    dense["pooler.dense"] = dense.pop("pooler")
    for name, shape in dense.items():
        weights |= {
            f"{name}.weight": chance.normal(0, 0.2, shape),
            f"{name}.bias": chance.normal(0, 0.1, shape[0]),
        }
    for name in norms:
        weights |= {f"{name}.LayerNorm.gamma": np.ones(WIDTH), f"{name}.LayerNorm.beta": np.zeros(WIDTH)}
    return {f"bert.{name}": array.astype(np.float32) for name, array in weights.items()}


def _by(author, chance, sentences):
    return ". ".join(chance.choices(SENTENCES[author % len(SENTENCES)], k=sentences)) + "."


@pytest.fixture(scope="session")
def verify_corpus(tmp_path_factory):
    """Forty pairs with their truth. Each example essay stands for an author."""
    folder, chance = tmp_path_factory.mktemp("verify-corpus"), random.Random(0)
    pairs, truth = [], []
    for number in range(40):
        same = number % 2 == 0
        essays = (SENTENCES[author % len(SENTENCES)] for author in (number, number + (not same)))
        pairs.append({"id": f"p{number}", "pair": [reworded(chance, essay, 12) for essay in essays]})
        truth.append({"id": f"p{number}", "same": same})
    for name, lines in (("pairs.jsonl", pairs), ("truth.jsonl", truth)):
        (folder / name).write_text("".join(f"{json.dumps(line)}\n" for line in lines))
    return folder


@pytest.fixture(scope="session")
def style_corpus(tmp_path_factory):
    """PAN 2022's layout, with twelve training and four validation documents a task."""
    root, chance = tmp_path_factory.mktemp("style-corpus"), random.Random(0)
    for task in (1, 2, 3):
        for split, count in (("train", 12), ("validation", 4)):
            folder = root / f"dataset{task}" / split
            folder.mkdir(parents=True)
            for number in range(1, count + 1):
                authors = [1, 1, 2, 2] if task == 1 else [1, *chance.choices([1, 2], k=3), 2]
                truth = {
                    "authors": 2,
                    "multi-author": 1,
                    "changes": [int(a != b) for a, b in zip(authors, authors[1:], strict=False)],  # noqa: RUF007
                    "paragraph-authors": authors,
                }
                units = [_by(author + number, chance, 1 if task == 3 else 2) for author in authors]
                (folder / f"problem-{number}.txt").write_text("\n".join(units), encoding="utf-8")
                (folder / f"truth-problem-{number}.json").write_text(json.dumps(truth))
    return root


@pytest.fixture(scope="session")
def toy_verifier(tmp_path_factory, tiny_encoder, verify_corpus):
    """The folder of a peng21 that was trained in both stages."""
    from pan_verify.commands.train import train

    folder = tmp_path_factory.mktemp("models") / "toy"
    train("toy", [verify_corpus], folder, tiny_encoder)
    return folder


@pytest.fixture(scope="session")
def toy_detector(tmp_path_factory, tiny_encoder, style_corpus):
    """The folder of a BBCG that was trained whole."""
    from pan_style.commands.train import train

    folder = tmp_path_factory.mktemp("models") / "toy"
    train("toy", [style_corpus], folder, tiny_encoder)
    return folder
