"""Notes, dialogue, scans, numbered verse, and Chinese and Japanese as they are typed."""

import random
import re
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from essays import essay, read, save_docx

ESSAY = essay("formal-walking")
ONE, TWO = ESSAY[:2]
JAPANESE = [
    "坂の上の家には、古い柿の木が一本あった。秋になると祖母は毎朝その下に立って、実の数をかぞえていた。",
    "ある年、実がひとつも生らなかった。祖母は何も言わずに、いつもの時刻に庭へ出て、空の枝を見上げていた。",
]
CHINESE = [
    "山坡上的那户人家有一棵很老的柿子树。每到秋天，祖母天天早上都站在树下，一个一个地数树上的果子，从来没有数错过。",
    "到了1987年，树上一个果子也没有结。祖母什么都没有说，还是按时走到院子里，抬头看着空空的树枝，看了很久才回屋。",
    "第二年春天，我们都劝她把树砍掉，她只是摇头。那年秋天结的果子比哪一年都多，她却再也不去数了。",
]
ARABIC = (
    "كانت في بيتنا شجرة تين قديمة، وكانت جدتي تقف تحتها كل صباح وتعد ثمارها واحدة بعد واحدة ولا تخطئ أبدا."
)


def paragraphs(folder, text):
    return read(folder / "a.txt", text).paragraphs


@pytest.mark.parametrize(
    ("greeting", "sign_off"),
    [
        ("Hi all,", "Thanks,"),
        ("DEAR SIR,", "Yours faithfully"),
        ("Hello everyone", "Thanks"),
        ("Liebe Frau Roth,", "Mit freundlichen Grüßen"),
        ("Friends and neighbours,", "Until Sunday,"),
    ],
)
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_a_greeting_and_a_sign_off_are_the_writers(tmp_path, greeting, sign_off, gap):
    document = read(tmp_path / "a.txt", gap.join([greeting, ONE, "The second part", TWO, f"{sign_off}\nKim"]))
    assert [text for text in document.paragraphs if text != "Kim"] == [greeting, ONE, TWO, sign_off]
    assert document.asides[0] is document.asides[3] is None


def test_headings_in_the_words_of_a_letter_stay_headings(tmp_path):
    assert paragraphs(tmp_path, "\n\n".join([ONE, "Dear old lanes", TWO, "Thanks", ONE])) == [ONE, TWO, ONE]


@pytest.mark.parametrize(
    ("prose", "heading", "speeches"),
    [
        (
            JAPANESE[0],
            "第二章「柿」",
            ["「今年はどうでしょう」", "「え？」", "「……」", "『OKだよ』", "と言って、"],
        ),
        (CHINESE[0], "读《秋天》", ["“今年还会结果吗”", "她说：“不砍”", "「你看！」", "我在NASA工作。"]),
        (ARABIC, "قراءة في كتاب «الشجرة»", ["«هل تثمر هذا العام»", "قالت: «لا تقطعوها»", '"نعم"']),
        (ONE, "«Война и мир»", ["« Tu viens demain ? »", "»Er kommt gleich.«", "»Aber ich –«"]),
    ],
    ids=["Japanese", "Chinese", "Arabic", "guillemets"],
)
def test_dialogue_is_no_heading(tmp_path, prose, heading, speeches):
    story = [text for speech in speeches for text in (prose, speech)]
    assert paragraphs(tmp_path, "\n\n".join([prose, heading, *story])) == [prose, *story]


def cut(text, width, columns):
    """As an editor does, for which a Latin letter may be half as wide."""
    lines, used = [""], 0
    for character in text:
        size = 0.5 if columns and character.isascii() else 1
        if used + size > width:
            lines, used = [*lines, ""], 0
        lines[-1], used = lines[-1] + character, used + size
    return "\n".join(lines)


@settings(derandomize=True, max_examples=120, deadline=None)
@given(
    st.sampled_from([CHINESE, JAPANESE * 2]),
    st.integers(14, 40),
    st.sampled_from([("　　", "\n"), ("　", "\r\n"), ("    ", "\n"), ("", "\n\n"), ("　　", "\n\n")]),
    st.booleans(),
)
def test_text_without_spaces_cut_to_any_width(tmp_path_factory, story, width, setting, columns):
    indent, gap = setting
    text = gap.join(cut(indent + paragraph, width, columns) for paragraph in story)
    assert paragraphs(tmp_path_factory.getbasetemp(), text) == story


@pytest.mark.parametrize(
    "lines",
    [CHINESE, ["山上一棵老柿树，秋来叶落满庭前。"] * 4, ["山上一棵老柿树秋来叶落满庭前"] * 4],
    ids=["a paragraph a line", "verse", "verse without stops"],
)
def test_lines_that_were_not_cut_stay_apart(tmp_path, lines):
    assert paragraphs(tmp_path, "\n".join(lines)) == lines


KEY = "-" * 55 + "\n【テキスト中に現れる記号について】\n\n《》：ルビ\n（例）柿《かき》\n" + "-" * 55


@pytest.mark.parametrize("key", [KEY, ""])
def test_aozora_bunkos_form(tmp_path, key):
    body = [
        "［＃３字下げ］一［＃「一」は中見出し］",
        "　" + JAPANESE[0].replace("古い柿", "古い｜柿《かき》［＃「柿」に傍点］"),
        "［＃ここから２字下げ］",
        "「※［＃「てへん＋宛」、第3水準1-84-80］いでおくれ［＃「※［＃「てへん＋宛」、第3水準1-84-80］い」に傍点］」",
        "　" + JAPANESE[1].replace("祖母", "祖母《ばあ》"),
    ]
    colophon = "底本：「柿の木」坂上書店\n　　　1950（昭和25）年発行\n入力：甲\n誤りは直しました。"
    (tmp_path / "a.txt").write_text("\n".join(["柿の木", "坂上一", "", key, *body, "", colophon]), "cp932")
    document = read(tmp_path / "a.txt", encoding="cp932")
    assert document.paragraphs == [JAPANESE[0], "「捥いでおくれ」", JAPANESE[1]]
    assert document.left_out.characters.keys() == {"boilerplate", "notes", "headings"}


def test_a_title_in_the_brackets_of_ruby_stays(tmp_path):
    lines = ["祖母最爱读《红楼梦》，读了一辈子。", "底本：这个词是她教我的。", CHINESE[0]]
    assert paragraphs(tmp_path, "\n".join(lines)) == lines


def scanned(text, hyphen, space=" ", width=48):
    lines = [""]
    for word in text.split():
        room = width - len(lines[-1])
        if len(word) <= room:
            lines[-1] += word + " "
        elif word.isalpha() and word.islower() and 3 <= room <= len(word) - 3:
            lines[-1:] = [lines[-1] + word[:room] + hyphen, word[room:] + " "]
        else:
            lines.append(word + " ")
    return "\n".join(lines).replace(" ", space)


@pytest.mark.parametrize("hyphen", ["-", "- ", "¬", "\xad", "‐"])
@pytest.mark.parametrize("space", [" ", "  "])
def test_words_that_a_scan_broke_are_whole(tmp_path, hyphen, space):
    text = "\n\n".join(scanned(paragraph, hyphen, space) for paragraph in ESSAY)
    assert text.count(hyphen[0]) > 3
    assert paragraphs(tmp_path, text) == ESSAY


@pytest.mark.parametrize(
    ("broken", "whole"),
    [
        ("a foot-\npath or foot-path", "a foot-path or foot-path"),
        ("a well-\nkept lane", "a well-kept lane"),
        ("an Anglo-\nSaxon lane", "an Anglo-Saxon lane"),
        ("my sister-in-\nlaw", "my sister-in-law"),
        ("the 1914-\n18 war", "the 1914-18 war"),
        ("the pre-\nand post-war lane", "the pre- and post-war lane"),
        ("a quag-\n\n17\n\nmire", "a quagmire"),
    ],
)
def test_a_scan_keeps_its_real_hyphens(tmp_path, broken, whole):
    text = "\n\n".join(scanned(paragraph, "-") for paragraph in ESSAY)
    last = "Nobody in the parish has ever heard of {} like it."
    assert paragraphs(tmp_path, f"{text}\n\n{last.format(broken)}")[-1] == last.format(whole)


def test_an_editor_breaks_only_at_real_hyphens(tmp_path):
    text = f"{ONE} It is a moss-grown, rain-soaked and sheep-bitten lane. {TWO}"
    for width in range(40, 80):
        assert paragraphs(tmp_path, textwrap.fill(text, width)) == [text]


def poem(count, capitals=True):
    chance, vocabulary = random.Random(count), re.findall("[a-z]+", " ".join(ESSAY).lower())
    lines = (" ".join(chance.choices(vocabulary, k=chance.randint(2, 9))) for _ in range(count))
    return [(line.capitalize() if capitals else line) + chance.choice(["", "", ",", "."]) for line in lines]


@pytest.mark.parametrize(
    "form",
    [
        "{line}      {n}",
        "{line}\t{n}",
        "{line} {n}",
        "{line} [{n}]",
        "{n}   {line}",
        "{n} {line}",
        "{line}\n{n}",
    ],
)
@pytest.mark.parametrize(("count", "first"), [(12, 1), (22, 1), (22, 348)])
def test_numbers_beside_verse(tmp_path, form, count, first):
    lines = [line.rstrip(",.") + "," for line in poem(count)]
    if form.endswith("\n{n}") or "  " in form:
        lines[2] = "And 40 sheep, and after them came 7"
    numbered = [form.format(line=line, n=n) if n % 5 == 0 else line for n, line in enumerate(lines, first)]
    stanzas = ["\n".join(numbered[start : start + 4]) for start in range(0, count, 4)]
    assert " ".join(paragraphs(tmp_path, "\n\n".join(stanzas))).split() == " ".join(lines).split()


def test_numbers_begin_again_with_each_poem(tmp_path):
    poems = [[line.rstrip(",.") + "." for line in poem(count)] for count in (7, 16, 6)]
    numbered = [f"{line}\t\t{n}" if n % 5 == 0 else line for own in poems for n, line in enumerate(own, 1)]
    save_docx(tmp_path / "a.docx", numbered)
    assert read(tmp_path / "a.docx").paragraphs == [line for own in poems for line in own]


@pytest.mark.parametrize(
    "lines",
    [
        [f"{n}. Walk to the next gate and shut it." for n in range(1, 22)],
        [f"{n} minutes later the rain began again." for n in range(5, 35, 5)],
        ["We counted them.", "There were 5.", *["We counted again."] * 4, "There were 10."],
    ],
)
def test_numbers_that_count_no_lines_stay(tmp_path, lines):
    assert paragraphs(tmp_path, "\n".join(lines)) == lines


@pytest.mark.parametrize("capitals", [True, False])
def test_a_long_poem_keeps_every_line_but_its_titles(tmp_path, capitals):
    lines = [*poem(300, capitals), "And 12 came home", "Alone", "and it was night."]
    text = "\n".join(["BOOK I", "", *lines, "", "BOOK II", "", *lines])
    assert " ".join(paragraphs(tmp_path, text)).split() == " ".join(lines * 2).split()


@pytest.mark.parametrize(
    ("prose", "speech"),
    [(CHINESE[0], "她低声说“再等一年吧”"), (ARABIC, "فهمست جدتي «انتظر قليلا»"), (ARABIC, "(ليس الآن)")],
)
def test_dialogue_needs_no_colon_before_it(tmp_path, prose, speech):
    assert paragraphs(tmp_path, f"{prose}\n\n{speech}\n\n{prose}") == [prose, speech, prose]


def test_several_compounds_at_the_ends_of_lines_are_no_sign_of_a_scan(tmp_path):
    text = (
        "The farm at the top of the hill belonged to a good-\n"
        "natured widow, who had a stubborn and rather old-\n"
        "fashioned way of doing things, and a single middle-\naged horse that she would not hear of selling."
    )
    assert paragraphs(tmp_path, text) == [text.replace("-\n", "-")]


def test_a_year_in_the_verse_does_not_break_the_count(tmp_path):
    lines = poem(15)
    lines[6] = "And so it was in 1915"
    text = "\n".join(f"{line} {n}" if n % 5 == 0 else line for n, line in enumerate(lines, 1))
    assert " ".join(paragraphs(tmp_path, text)).split() == " ".join(lines).split()


def test_a_long_greeting_and_thanks_in_capitals(tmp_path):
    letter = ["Dear Professor Kim van der Meer", ONE, "THANKS!"]
    assert paragraphs(tmp_path, "\n\n".join(letter)) == letter
