"""A mail is its sender's own words, whichever program wrote it and in whichever language."""

import textwrap
from html import escape

import pytest

from essays import essay, mail, page, read
from pan_common.io.errors import UsageError

ONE, TWO = essay("formal-walking")[:2]
THEIRS = essay("chatty-bread")[0]
THEM, ME, WHEN = "Cy Baker <cy@example.org>", "Di Walker <di@example.org>", "12.05.2024 10:41"

# Sender, date, recipient and subject.
OUTLOOK = {
    "en": ("From", "Sent", "To", "Subject"),
    "de": ("Von", "Gesendet", "An", "Betreff"),
    "es": ("De", "Enviado el", "Para", "Asunto"),
    "fr": ("De\xa0", "Envoyé\xa0", "À\xa0", "Objet\xa0"),
    "it": ("Da", "Inviato", "A", "Oggetto"),
    "pl": ("Od", "Wysłano", "Do", "Temat"),
    "ru": ("От", "Отправлено", "Кому", "Тема"),
}
THUNDERBIRD = {
    "en": ("From", "Date", "To", "Subject"),
    "de": ("Von", "Datum", "An", "Betreff"),
    "es": ("De", "Fecha", "Para", "Asunto"),
    "fr": ("De ", "Date ", "Pour ", "Sujet "),
    "it": ("Mittente", "Data", "A", "Oggetto"),
    "pl": ("Nadawca", "Data", "Adresat", "Temat"),
    "ru": ("От", "Дата", "Кому", "Тема"),
}
FORWARDED = {
    "en": "Forwarded Message",
    "de": "Weitergeleitete Nachricht",
    "es": "Mensaje reenviado",
    "fr": "Message transmis",
    "it": "Messaggio inoltrato",
    "pl": "Przekazana wiadomość",
    "ru": "Пересылаемое сообщение",
}
ATTRIBUTIONS = [
    f"On Sunday, May 12, 2024, 10:41:07 AM GMT+2, {THEM} wrote:",
    f"Am Sonntag, 12. Mai 2024 um 10:41:07 MESZ hat {THEM} Folgendes geschrieben:",
    f"En domingo, 12 de mayo de 2024, 10:41:07 CEST, {THEM} escribió:",
    f"Le dimanche 12 mai 2024 à 10:41:07 UTC+2, {THEM} a écrit :",
    f"Il domenica 12 maggio 2024, 10:41:07 CEST, {THEM} ha scritto:",
    f"W niedzielę, 12 maja 2024, 10:41:07 CEST, {THEM} napisał(-a):",
    f"В воскресенье, 12 мая 2024 г., 10:41:07 GMT+3, {THEM} написал(-а):",
]
SHORT_ATTRIBUTIONS = [
    "On 5/12/24 10:41, Cy Baker wrote:",
    "Am 12.05.24 um 10:41 schrieb Cy Baker:",
    "W dniu 12.05.2024 o 10:41, Cy Baker pisze:",
    "12.05.2024 10:41, Cy Baker пишет:",
    f"{THEM} schrieb am So., 12. Mai 2024, 10:41:",
    f"вс, 12 мая 2024 г. в 10:41, {THEM}:",
    f"niedz., 12 maj 2024 o 10:41 {THEM}\nnapisał(a):",
]


def fields(labels, order=(0, 1, 2, 3), form="{}: {}"):
    return [form.format(labels[at], (THEM, WHEN, ME, "Bread")[at]) for at in order]


def headers(language):
    outlook, thunderbird, rule = (
        OUTLOOK[language],
        THUNDERBIRD[language],
        f"----- {FORWARDED[language]} -----",
    )
    yahoo = f"  {rule} " + "".join(fields(outlook, (0, 2, 1, 3)))
    return [
        "\n".join(fields(outlook)),
        "\n".join(fields(outlook, form="*{}:* {}")),
        "\n\n".join(fields(outlook, form="**{}**: {}")),
        " ".join(["_" * 32, *fields(outlook)]),
        " ".join(fields(outlook)),
        "\n".join(fields(outlook)).replace(ME, f"{ME}; Ed\nMiller <ed@example.org>;\nflo@example.org"),
        "\n".join([rule, *fields(thunderbird, (3, 1, 0, 2), "{}: \t{}")]),
        "\n".join(fields(thunderbird, (3, 1, 0, 2))),
        yahoo,
        textwrap.fill(yahoo),
    ]


@pytest.fixture(params=["plain", "html", "pasted"])
def reading(request, tmp_path):
    def read_blocks(*blocks):
        text = "\n\n".join(blocks)
        if request.param == "pasted":
            return read(tmp_path / "a.txt", text.replace("\n", "\r\n"))
        if request.param == "html":
            text = page("".join(f"<div>{escape(block)}</div>".replace("\n", "<br>") for block in blocks))
        (tmp_path / "a.eml").write_bytes(bytes(mail(text, request.param)))
        return read(tmp_path / "a.eml")

    return read_blocks


@pytest.mark.parametrize("language", OUTLOOK)
def test_an_earlier_message_under_a_header(reading, language):
    for header in headers(language):
        assert reading(ONE, TWO, header, THEIRS).paragraphs == [ONE, TWO], header


def test_an_earlier_message_under_an_attribution(reading):
    for line in ATTRIBUTIONS + SHORT_ATTRIBUTIONS + [textwrap.fill(line, 60) for line in ATTRIBUTIONS]:
        assert reading(ONE, line, THEIRS).paragraphs == [ONE], line
        assert reading(line, f"> {THEIRS}", ONE).paragraphs == [ONE], line


def test_a_mark_that_runs_on_from_the_senders_words(reading):
    for mark in [*ATTRIBUTIONS, headers("en")[-2]]:
        assert reading(f"{ONE}   {mark}  {THEIRS}", THEIRS).paragraphs == [ONE], mark


@pytest.mark.parametrize("figures", ["555.0199", "2024", "1.", "12.05.2024", "II"])
def test_figures_do_not_end_an_earlier_message(reading, figures):
    assert reading(ONE, headers("en")[0], "Note this:", figures, THEIRS).paragraphs == [ONE]


def test_a_book_with_numbered_chapters_goes_on_after_a_quoted_message(tmp_path):
    text = "\n\n".join(["1", ONE, headers("en")[0], THEIRS, "2", TWO])
    assert read(tmp_path / "a.txt", text).paragraphs == [ONE, TWO]


def test_a_heading_does_not_end_an_earlier_message_in_a_mail(tmp_path):
    body = f"<p>{ONE}</p><p>---- Forwarded Message ----</p><h1>News</h1><p>{THEIRS}</p>"
    (tmp_path / "a.eml").write_bytes(bytes(mail(page(body), "html")))
    assert read(tmp_path / "a.eml").paragraphs == [ONE]


def test_an_answer_below_a_quotation_that_holds_a_header(tmp_path):
    header = escape(headers("en")[0]).replace("\n", "<br>")
    body = f"<blockquote><p>Well?</p><p>{header}</p><p>{THEIRS}</p></blockquote><p>{ONE}</p>"
    (tmp_path / "a.eml").write_bytes(bytes(mail(page(body), "html")))
    assert read(tmp_path / "a.eml").paragraphs == [ONE]


def test_a_short_pasted_reply_is_not_its_owners_name(tmp_path):
    assert read(tmp_path / "a.txt", f"Agreed!\n\n{headers('en')[0]}\n\n{THEIRS}").paragraphs == ["Agreed!"]


def test_a_pasted_mail_without_blank_lines_keeps_what_stands_between_two_headers(tmp_path):
    text = "\n".join([headers("de")[0], "As for data: we have none yet, I fear.", headers("en")[0], THEIRS])
    assert read(tmp_path / "a.txt", text).paragraphs == ["As for data: we have none yet, I fear."]


@pytest.mark.parametrize(
    "own",
    [
        "From: the mill.\nTo: the ford.\nDate: any dry day.",
        "De: nada sirve correr.",
        "On 3 May I wrote to cy@example.org and said this:",
        "On 3 May 2024 at 10:41, the minister wrote:",
        "Look for a line that says -----Original Message----- and delete it.",
        "It begins with -----BEGIN PGP SIGNATURE----- as a rule.",
    ],
)
def test_own_words_that_resemble_a_mark_stay(reading, own):
    assert reading(ONE, own, TWO).text.split() == f"{ONE} {own} {TWO}".split()


def test_own_words_before_a_quotation_or_after_thanks_or_dashes_stay(tmp_path):
    lead = "I keep coming back to what you said about the oven, and to this above all:"
    for body, own in [
        (f"{lead}\n> {THEIRS}", lead),
        (f"{ONE}\n\nThanks!\n\nI will bring the keys.", f"{ONE} Thanks! I will bring the keys."),
        (f"{ONE}\n\n--\n\n{TWO} {ONE}", f"{ONE} {TWO} {ONE}"),
    ]:
        (tmp_path / "a.eml").write_bytes(bytes(mail(body)))
        assert read(tmp_path / "a.eml").text.split() == own.split()


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "after", ["-- \nDi Walker\nWalk more, I say.", f"-----Original Message-----\n{THEIRS}"]
)
def test_flowed_text_does_not_flow_into_a_signature_or_over_a_gap(tmp_path, end, after):
    flowed = " \n \n".join(" \n".join(textwrap.wrap(text, break_on_hyphens=False)) for text in (ONE, TWO))
    text = f"Content-Type: text/plain; charset=utf-8; format=flowed\n\n{flowed} \n{after}\n"
    (tmp_path / "a.eml").write_bytes(text.replace("\n", end).encode())
    assert read(tmp_path / "a.eml").paragraphs == [ONE, TWO]


@pytest.mark.parametrize("signature", ["", "- -- \nDi Walker\nWalk more, I say.\n"])
def test_a_clear_signed_message(reading, signature):
    document = reading(
        "-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA512",
        ONE,
        "- - And a dash is mine.",
        f"{TWO}\n{signature}-----BEGIN PGP SIGNATURE-----\nComment: Made with care, at home.",
        f"{'iQEz' * 16}\n{'AbC+' * 16}\nxyzA==\n=Ab1c\n-----END PGP SIGNATURE-----",
    )
    assert document.paragraphs == [ONE, "- And a dash is mine.", TWO]


def test_a_message_encrypted_in_its_body_is_refused(tmp_path):
    (tmp_path / "a.eml").write_bytes(bytes(mail("-----BEGIN PGP MESSAGE-----\n\nhQEMA")))
    with pytest.raises(UsageError, match="is encrypted"):
        read(tmp_path / "a.eml")


@pytest.mark.parametrize(
    "mark",
    [
        f"\n{'_' * 32}\nFrom: Cy Baker\nSent: {WHEN}\nTo: Di Walker\nSubject: Bread",
        f"\n\n--- On Sun, 5/12/24, {THEM} wrote:",
        f" From: {THEM} Sent: {WHEN} To: Di Walker Subject: Bread",
        f"Von: {THEM}An: {ME}Gesendet: {WHEN}Betreff: Brot",
    ],
    ids=["Outlook's rule", "Yahoo's dashes", "in the last line", "without spaces"],
)
def test_nothing_of_a_mark_stays_with_the_senders_last_words(tmp_path, mark):
    (tmp_path / "a.eml").write_bytes(bytes(mail(f"{ONE}{mark}\n\n{THEIRS}")))
    assert read(tmp_path / "a.eml").paragraphs == [ONE]
