"""Mailboxes and chats: one sender's is a text, and several senders' a corpus."""

import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from essays import essay, mail, page
from pan_common.documents import read_document, sizes
from pan_common.documents.messages import by_sender, one_senders
from pan_common.documents.reading import texts_by_sender
from pan_common.io import limits
from pan_common.io.errors import LimitError, UsageError

ONE, TWO, THREE = essay("formal-walking")[:3]
THEIRS = essay("chatty-bread")[0]
DI = "Di Walker <di@example.org>"


def sent(body, sender=DI, header="", **options):
    content = bytes(mail(body, **options)).replace(b"writer@example.org", sender.encode())
    return b"From - Sun May 12 10:41:07 2024\n" + header.encode() + content + b"\n"


def mailbox(path, *messages):
    path.write_bytes(b"".join(messages))
    return path


def as_one(path):
    return one_senders(path, "utf-8", "mailbox", with_structure=True)


def texts(found):
    return {sender: [document.text for document in documents] for sender, documents in found.items()}


@pytest.mark.parametrize(("name", "end"), [("a.mbox", b"\n"), ("Sent", b"\r\n")])
def test_each_message_is_cleaned_as_a_mail_of_its_own(tmp_path, name, end):
    messages = [
        sent(f"{textwrap.fill(ONE, 40)}\n\n-----Original Message-----\n{THEIRS}", cte="quoted-printable"),
        sent(f"> {THEIRS}"),
        sent(f"{TWO}\n\n-- \nDi", cte="base64"),
        sent(page(f"<p>{THREE}</p>"), subtype="html"),
    ]
    document = read_document(mailbox(tmp_path / name, *(m.replace(b"\n", end) for m in messages)))
    assert (document.name, document.paragraphs) == (name, [ONE, TWO, THREE])
    assert document.left_out.characters["quoted_mail"] > 2 * len(THEIRS)
    assert len(document.asides) == len(document.places) == 3


def test_a_line_that_begins_with_from_is_the_senders(tmp_path):
    body = "From the mill we walked on.\n\n>From 10:41 it rained.\n\n>>From you, that is rich."
    document = as_one(mailbox(tmp_path / "a.mbox", b"\xef\xbb\xbf", sent(body)))
    assert document.paragraphs == ["From the mill we walked on.", "From 10:41 it rained."]


def test_a_sender_is_an_address(tmp_path):
    path = mailbox(
        tmp_path / "a.mbox",
        sent(ONE, "DI@Example.org"),
        sent(THEIRS, "=?utf-8?q?Zo=C3=AB?= <zoe@example.org>"),
        sent(TWO),
        sent(THREE, "di at example.org (Di Walker)"),
        sent(ONE, "Lee, Ann <ann@example.org>"),
        sent(TWO, '"Lee, Ann" <lee@example.org>'),
        sent("> Only this.", "mute@example.org"),
    )
    found = texts_by_sender(path, "utf-8")
    assert texts(found) == {
        "Di Walker": [ONE, TWO, THREE],
        "Zoë": [THEIRS],
        "Lee, Ann <ann@example.org>": [ONE],
        "Lee, Ann <lee@example.org>": [TWO],
    }
    assert found["Zoë"][0].name == "a.mbox, message 2"
    with pytest.raises(UsageError, match=r"mailbox with several senders \(Di Walker, Zoë, .*--candidates"):
        as_one(path)


def test_copies_and_deleted_and_unreadable_messages_are_passed_over(tmp_path):
    path = mailbox(
        tmp_path / "a.mbox",
        *2 * [sent(ONE, header="Message-ID: <1@example.org>\n")],
        sent(TWO, header="X-Mozilla-Status: 0009\n"),
        sent("-----BEGIN PGP MESSAGE-----"),
        sent(THREE, header="X-Mozilla-Status: 0001\n"),
    )
    document = as_one(path)
    assert document.paragraphs == [ONE, THREE]
    assert document.left_out.unread == ["1 unreadable message (message 4 is encrypted)"]
    assert by_sender(path, "utf-8", "mailbox")["Di Walker"][0].left_out == document.left_out


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "has no prose"), (b"A walk.", "does not begin with"), (sent("> Yours."), "Left out: quoted mail")],
)
def test_a_mailbox_without_prose_says_why(tmp_path, content, cause):
    with pytest.raises(UsageError, match=cause):
        as_one(mailbox(tmp_path / "a.mbox", content))


def test_the_limits_hold_for_a_mailbox(tmp_path, monkeypatch):
    path = mailbox(tmp_path / "Sent", sent(ONE), sent(ONE))
    monkeypatch.setattr(limits, "MAX_TEXT_CHARACTERS", len(ONE) + 10)
    with pytest.raises(LimitError, match="characters are past the limit"):
        as_one(path)
    monkeypatch.setattr(sizes, "MAX_SECONDS", 0)
    for read in (read_document, texts_by_sender):
        with pytest.raises(UsageError, match="limit of 0 seconds"):
            read(path, "utf-8")


STAMPS = [
    "5/12/24, 9:41\u202fAM - ",
    "12/05/2024, 09:41 - ",
    "12.05.24, 9:41 vorm. - ",
    "12/5/24, 9:41 a.\xa0m. - ",
    "12/05/2024 à 09:41 - ",
    "2024-05-12 09:41 - ",
    "12.05.2024 г., 9:41 – ",
    "12.5.2024 klo 9.41 - ",
    "2024. 5. 12. 오전 9:41 - ",
    "2024/5/12 上午9:41 - ",
    "١٢\u200f/٥\u200f/٢٠٢٤، ٩:٤١ ص - ",
    "May 12, 2014, 9:41 AM - ",
    "12/05/2014 09:41:07: ",
    "[12/05/2024, 09:41:07] ",
    "[5/12/24, 9:41:07\u202fAM] ",
    "[12.05.24, 09:41:07] ",
    "[09:41, 12/05/2024] ",
]


def chat(path, stamp, *messages, end="\n", encoding="utf-8"):
    path.write_bytes("".join(f"{stamp}{text}\n" for text in messages).replace("\n", end).encode(encoding))
    return path


@pytest.mark.parametrize("stamp", STAMPS)
def test_a_chat_in_any_locale(tmp_path, stamp):
    path = chat(
        tmp_path / "a.txt", stamp, f"Di: {ONE}", "Di: ok then", f"Di: Note: this\n\n{TWO}", end="\r\n"
    )
    assert read_document(path).paragraphs == [ONE, "ok then", "Note: this", TWO]


def test_what_android_adds(tmp_path):
    added = [
        "<Media omitted>",
        "<Medien ausgeschlossen>",
        "<Без медиафайлов>",
        "This message was deleted",
        "You deleted this message",
        "Se eliminó este mensaje.",
        "Missed voice call",
        "null",
        "",
        "location: https://maps.google.com/?q=1.0,2.0",
        "POLL:\nWhich day?\nOPTION: Sunday (2 votes)",
        "\u200eIMG-20240512-WA0001.jpg (Datei angehängt)\nthe old gate",
        "<Media omitted> see you there <This message was edited>",
    ]
    notices = ["Messages and calls are end-to-end encrypted.", 'Di changed the subject to "Walks: May"']
    path = chat(tmp_path / "a.txt", STAMPS[0], *notices, *(f"Di: {text}" for text in added))
    assert read_document(path).paragraphs == ["the old gate", "see you there"]


def test_what_an_iphone_adds(tmp_path):
    stamp, mark = STAMPS[-3], "\u200e"
    lines = [
        f"{stamp}Walkers: {mark}Nachrichten und Anrufe sind Ende-zu-Ende-verschlüsselt.",
        f"{stamp}Cy: {mark}Cy added you",
        f"{stamp}~\u202fDi: {ONE}",
        f"{mark}{stamp}Di: {mark}Bild weggelassen",
        f"{mark}{stamp}Di: {mark}<attached: 00000012-PHOTO.jpg>",
        f"{mark}{stamp}Di: map.pdf • {mark}2 pages {mark}document omitted",
        f"{mark}{stamp}Di: the old gate {mark}image omitted",
        f"{stamp}Di: {mark}This message was deleted.",
        f"{stamp}Di: see you\nthere {mark}<This message was edited>",
    ]
    path = chat(tmp_path / "_chat.txt", "", *lines, encoding="utf-8-sig")
    assert read_document(path).paragraphs == [ONE, "the old gate", "see you", "there"]


def test_a_chat_with_several_senders_is_a_corpus(tmp_path):
    messages = [f"Di: {ONE}", f"+44 7700 900123: {THEIRS}", "Cy: <Media omitted>", f"Di: {TWO}"]
    path = chat(tmp_path / "a.txt", STAMPS[1], *messages, encoding="utf-16")
    assert texts(texts_by_sender(path, "utf-16")) == {"Di": [f"{ONE}\n{TWO}"], "+44 7700 900123": [THEIRS]}
    with pytest.raises(UsageError, match=r"chat with several senders \(Di, \+44 7700 900123\)"):
        read_document(path, "utf-16")


@pytest.mark.parametrize(
    "text",
    [
        ONE,
        f"From 10:41 we walked.\n{ONE}",
        f"{STAMPS[1]}Woke early.\n{STAMPS[1]}Thought: why not walk?\n{STAMPS[1]}Felt this: joy.",
        f"{ONE}\n{STAMPS[1]}Di: Come.\n{STAMPS[1]}Di: Now.\n{TWO}",
    ],
    ids=["prose", "from", "a diary", "an essay that quotes a chat"],
)
def test_what_only_resembles_one_is_plain_text(tmp_path, text):
    (tmp_path / "a.txt").write_text(text, "utf-8")
    assert texts_by_sender(tmp_path / "a.txt", "utf-8") is None
    assert texts_by_sender(tmp_path, "utf-8") is None


TYPED = st.lists(
    st.sampled_from(["ok", "so:", "10:41", "a - b", "<3", "WHY", "(yes)", "null it"]), min_size=1
)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.sampled_from(STAMPS), st.lists(st.tuples(st.sampled_from(["Di", "Cy B."]), TYPED), min_size=3))
def test_every_typed_word_goes_to_its_sender(tmp_path_factory, stamp, messages):
    lines = [f"{sender}: {' '.join(words)}" for sender, words in messages]
    expected = {}
    for sender, words in messages:
        expected.setdefault(sender, []).append(" ".join(words))
    found = texts_by_sender(chat(tmp_path_factory.getbasetemp() / "chat.txt", stamp, *lines), "utf-8")
    assert {sender: documents[0].paragraphs for sender, documents in found.items()} == expected


def test_a_group_whose_notices_outnumber_its_messages(tmp_path):
    notices = ["Di created a group", "Messages and calls are end-to-end encrypted.", "You were added"]
    lines = [*notices, f"Di: {ONE}", "Di: document omitted"]
    (tmp_path / "a.txt").write_text("".join(f"12/05/2024, 10:41 - {line}\n" for line in lines), "utf-8")
    assert read_document(tmp_path / "a.txt").paragraphs == [ONE]
