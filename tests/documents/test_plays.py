"""A play is its speeches, however its speakers and directions are set. Prose that resembles one stays."""

import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from essays import essay, read, save_docx, save_pdf

ONE, TWO, THREE = essay("formal-walking")[:3]
TURNS = [
    ("Nora", "The gate was open when I came down, and the hens were all over the lane."),
    ("Mr. Pike", "I shut it myself. I remember the noise that it made, for it woke the dog."),
    ("Nora", "No."),
    ("Mr. Pike", "Then somebody has been here since, and I should very much like to know who it was."),
    ("First Boy", "NOT I!"),
    ("Nora", "Yes. You were asleep in the loft"),
    ("Mr. Pike", "Count them again, and this time count the brown one only once."),
]
SPEECHES = [speech for _, speech in TURNS]


def words(paragraphs):
    return " ".join(paragraphs).split()


def play(form, case, opening="[", closing="]"):
    def bracketed(text):
        return opening + text + closing

    turns = [form.format(case(name), speech) for name, speech in TURNS]
    turns[1] = form.format(case("Mr. Pike"), f"{bracketed('Rising.')} {SPEECHES[1]}")
    turns[3] = form.format(f"{case('Mr. Pike')} {bracketed('slowly')}", SPEECHES[3])
    turns[6] = turns[6].replace("again,", f"again {bracketed('he points')},")
    entrance = bracketed(
        "Enter a boy, who has straw in his hair and carries a lantern that has long gone out."
    )
    return ["ACT I", "Scene 2. A yard.", "It is early.", *turns[:4], entrance, *turns[4:], "CURTAIN"]


@pytest.mark.parametrize("case", [str, str.upper])
@pytest.mark.parametrize("form", ["{}. {}", "{}: {}", "{} : {}", "{}.—{}", "{}.\n{}", "{}:\n{}", "{}\n{}"])
@pytest.mark.parametrize("brackets", ["[]", "()"])
def test_however_a_speaker_is_set(tmp_path, form, case, brackets):
    blocks = play(form, case, *brackets)
    wrapped = ["\n".join(textwrap.fill(line, 60) for line in block.split("\n")) for block in blocks]
    for text in ("\n\n".join(blocks), "\n".join(blocks)):
        assert read(tmp_path / "a.txt", text).paragraphs == SPEECHES
    for text in ("\n\n".join(wrapped), "\n".join(wrapped)):
        document = read(tmp_path / "a.txt", text)
        assert words(document.paragraphs) == words(SPEECHES)
    assert "speakers' names" in document.account


@pytest.mark.parametrize(("suffix", "save"), [(".docx", save_docx), (".pdf", save_pdf)])
def test_in_any_format(tmp_path, suffix, save):
    save(tmp_path / f"a{suffix}", play("{}. {}", str.upper))
    assert read(tmp_path / f"a{suffix}").paragraphs == SPEECHES


@pytest.mark.parametrize(
    ("first", "second", "speech"),
    [
        ("DER WIRT (leise). ", "GRETE. ", "Die Tür stand offen, als ich kam."),
        ("LÉON, à part.\n", "LA TANTE.\n", "La porte était ouverte ce matin."),
        ("DOÑA INÉS.- ", "EL CRIADO.- ", "¿Quién ha dejado la puerta abierta?"),
        ("Анна Петровна (тихо). ", "Фирсов. ", "Калитка была открыта с утра."),
        ("王掌柜：（低声）", "小李：", "早上门是开着的。"),
        ("سلمى: ", "الحارس (بهدوء): ", "كان الباب مفتوحا في الصباح."),
        ("_Nor._ ", "_Pik._ ", "The gate was open."),
    ],
)
def test_in_other_languages_and_editions(tmp_path, first, second, speech):
    text = "\n\n".join(label + speech for label in [first, second] * 3)
    assert read(tmp_path / "a.txt", text).paragraphs == [speech] * 6


def test_the_cast_and_directions_without_a_closing_bracket(tmp_path):
    turns = [f"{name.upper()}: {speech}" for name, speech in TURNS]
    cast = ["The Open Gate", "Characters", "NORA: a farmer.", "MR. PIKE: her lodger.", "ACT I"]
    middle = ["Enter a boy.", turns[4] + " [_Exit._", "He drops the lantern, and NORA picks it up."]
    text = "\n\n".join([*cast, *turns[:4], *middle, *turns[5:], "Exeunt."])
    assert read(tmp_path / "a.txt", text).paragraphs == SPEECHES


def test_a_speaker_keeps_a_parenthesis_and_a_second_paragraph(tmp_path):
    blocks = [*play("{}. {}", str.upper)[:-1], "NORA. The brown one (the greedy one) is missing.", ONE]
    assert read(tmp_path / "a.txt", "\n\n".join(blocks)).paragraphs[-2:] == [
        "The brown one (the greedy one) is missing.",
        ONE,
    ]


@pytest.mark.parametrize(
    "blocks",
    [
        [ONE, *(f"{name.upper()}. {speech}" for name, speech in TURNS[:4]), TWO, THREE],
        [
            f"{label}: {text} (See above.)"
            for label, text in zip(["Question", "Answer"] * 2, SPEECHES[:2] * 2, strict=True)
        ],
        [f"{day}. {ONE}" for day in ["Monday", "Friday"] * 3],
        [f"{word}. {ONE}" for word in ["Mud", "Gates", "Stiles", "Hedges", "Dogs"]],
        [f"{title}. Pike shut the gate [sic] again." for title in ["Mr", "Mrs"] * 3],
        [f"{who}: the gate was open." for who in ["He said", "She said"] * 3],
        [f"{who}：“门是开着的。”" for who in ["他说", "她笑了"] * 3],
        [ONE, *(f"{who}: {SPEECHES[1]}" for who in ["Reporter", "Pike"] * 4)],
        [f"{label}: {SPEECHES[0]}" for label in ["Advantage", "Drawback"] * 3],
        [f"{place}. {ONE}" for place in ["York", "Leeds"] * 3],
        [f"{label}: {SPEECHES[0]}" for label in ["IMPORTANT", "CAUTION"] * 3],
        [f"NB. {ONE}", f"NORA. {TWO}", f"NORA. {ONE}", f"NORA. {THREE}", f"NORA. {TWO}"],
    ],
    ids=[
        "quoted scene",
        "questions",
        "diary",
        "run-in heads",
        "titles",
        "story",
        "Chinese story",
        "interview",
        "worksheet",
        "journal",
        "manual",
        "one name",
    ],
)
def test_prose_that_resembles_a_play_stays(tmp_path, blocks):
    assert read(tmp_path / "a.txt", "\n\n".join(blocks)).paragraphs == blocks


@settings(derandomize=True, max_examples=100, deadline=None)
@given(
    st.lists(
        st.sampled_from(["[", "]", "(", ")", "\n", "\n\n", "NORA.", "ACT I", "Cast", "_", "so", "."]),
        max_size=20,
    )
)
def test_whatever_follows_a_play_costs_none_of_its_speeches(tmp_path_factory, scraps):
    text = "\n\n".join([*play("{}. {}", str.upper), " ".join(scraps)])
    assert read(tmp_path_factory.getbasetemp() / "a.txt", text).paragraphs[: len(SPEECHES)] == SPEECHES


def test_without_a_scene_or_a_direction_what_stands_above_is_no_setting(tmp_path):
    turns = [f"{name.upper()}: {speech}" for name, speech in TURNS * 2]
    assert read(tmp_path / "a.txt", "\n\n".join([ONE, *turns])).paragraphs == [ONE, *SPEECHES * 2]


def test_a_direction_below_the_title_and_a_speech_that_opens_with_a_quotation(tmp_path):
    turns = [*TURNS, ("Nora", "“Count them,” he says!")]
    text = "\n\n".join(["The Open Gate", "(A yard.)", *(f"{name}: {speech}" for name, speech in turns)])
    assert read(tmp_path / "a.txt", text).paragraphs == [speech for _, speech in turns]
