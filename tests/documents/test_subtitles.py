"""Subtitles are what is said in them."""

import textwrap
from functools import partial

import pytest

from essays import essay, read
from pan_common.io.errors import UsageError

SPEECH = [*essay("formal-walking")[:4], "The End"]


def subrip(cues, gap="\n"):
    return gap.join(
        f"{n}\n00:{n // 12:02}:{n % 12 * 5:02},000 --> 00:{n // 12:02}:{n % 12 * 5 + 2:02},500\n{cue}\n"
        for n, cue in enumerate(cues, 1)
    )


@pytest.mark.parametrize("form", [str, str.upper, lambda text: text.lower().replace(".", "")])
@pytest.mark.parametrize(("start", "gap", "end"), [("", "\n", "\n"), ("\ufeff\n", "", "\r\n")])
def test_every_word_is_read_with_or_without_punctuation(tmp_path, form, start, gap, end):
    wrap = partial(textwrap.wrap, break_on_hyphens=False)
    cues = [form("\n".join(wrap(cue, 35))) for text in SPEECH for cue in wrap(text)]
    document = read(tmp_path / "a.srt", start + subrip(cues, gap).replace("\n", end))
    assert document.text.split() == " ".join(cues).split()
    assert len(document.paragraphs) <= len(SPEECH)


def test_tags_sounds_and_speakers_are_no_speech(tmp_path):
    cues = [
        '{\\an8}<i>It was</i> <font color="#ff0">wet</font> in\n1974',
        "[door slams]",
        "- DI: Was it (as you say) wet?\n- (SIGHS) Yes, if a < b and c > d.",
        "♪ Tom &amp; I ♪",
        "No.",
        "No.",
    ]
    document = read(tmp_path / "a.srt", subrip(cues))
    assert (
        document.text
        == "It was wet in 1974 Was it (as you say) wet? Yes, if a < b and c > d. Tom & I No. No."
    )
    assert document.left_out.characters == {"speakers": len("[door slams]DI:(SIGHS)")}


def test_webvtt(tmp_path):
    text = (
        "WEBVTT - A walk\nKind: captions\n\nSTYLE\n::cue { color: red }\n\nopening\n"
        "00:01.000 --> 00:02.000 align:start\n<v Di>We <c.loud>walked</c><00:00:01.500> on\n\n"
        "NOTE Check this.\n\n00:00:02.000 --> 00:00:03.000\nto the mill.\n"
    )
    assert read(tmp_path / "a.vtt", text).paragraphs == ["We walked on to the mill."]


def test_rolling_captions_say_each_line_once(tmp_path):
    cues = [" \nwe walked on", "we walked on\n ", "we walked on\nto the mill", "to the mill\nand back"]
    text = "WEBVTT\n\n" + subrip(cues).replace(",", ".")
    assert read(tmp_path / "a.vtt", text).paragraphs == ["we walked on to the mill and back"]


def test_a_wrong_suffix_is_named(tmp_path):
    with pytest.raises(UsageError, match=r"ends in \.srt"):
        read(tmp_path / "a.txt", subrip(["A walk."]))
    with pytest.raises(UsageError, match=r"cannot be read as a \.srt file"):
        read(tmp_path / "a.srt", SPEECH[0])


def test_braced_tags_and_line_ends_that_were_converted_twice(tmp_path):
    text = subrip([r"It was {\i1}wet{\i0},", "and {i}cold{/i}."])
    (tmp_path / "a.srt").write_text(text.replace("\n", "\r\r\n"), "utf-8", newline="")
    assert read(tmp_path / "a.srt").text == "It was wet, and cold."
