"""pan-app's page in Chromium."""

import csv
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from app_client import eventually
from browser import MARKUP
from essays import EXAMPLES
from pan_app import files
from writers import write_author_folders

CANDIDATES = EXAMPLES.parent / "attribution/candidates"
CAMPING = EXAMPLES.parent / "attribution/questioned/camping.txt"
ARABIC, CHINESE = (
    "ذهبت إلى السوق في الصباح، واشتريت خبزا وحليبا.",
    "我早上去了市场，买了面包和牛奶。",
)  # model-written


@pytest.fixture(scope="module")
def browser():
    if not (executable := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("Chromium is not installed (on Debian: apt-get install chromium)")
    expect.set_options(timeout=120_000)  # a busy machine is no failure
    with sync_playwright() as playwright:
        yield (browser := playwright.chromium.launch(executable_path=executable))
        browser.close()


@pytest.fixture
def page(app, browser):
    """At a phone's width. Whatever a test does, nothing may fail, pop up, overflow or go elsewhere."""
    page, requests, surprises = browser.new_page(viewport={"width": 360, "height": 740}), [], []
    page.set_default_timeout(120_000)
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: surprises.append(error))
    page.on("dialog", lambda dialog: (surprises.append(dialog.message), dialog.dismiss()))
    page.goto(app.address)
    yield page
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.close()
    assert surprises == []
    assert all(url.startswith(f"http://127.0.0.1:{app.port}/") for url in requests)


def section_of(page, question):
    page.locator(f"a[href='#{question}']").click()
    return page.locator(f"#{question}")


def drag(box, *paths):
    """As from a file manager, which alone can give the page a folder."""
    box.locator(".target").scroll_into_view_if_needed()
    place, session = box.locator(".target").bounding_box(), box.page.context.new_cdp_session(box.page)
    data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "drop"):
        session.send(
            "Input.dispatchDragEvent", {"type": kind, "x": place["x"] + 9, "y": place["y"] + 9, "data": data}
        )
    expect(box.locator(".drop li").first).to_be_visible()


def report_of(section):
    expect(section.locator(".answer h2")).to_be_focused()
    return section.frame_locator("iframe")


def saved(section, link):
    with section.page.expect_download() as download:
        section.get_by_text(link).click()
    return download.value.path()


def tab_to(page, name):
    for _ in range(30):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.ariaLabel ?? document.activeElement.textContent") == name:
            return
    raise AssertionError(f"the keyboard does not reach {name}")


@pytest.mark.parametrize(
    ("question", "headline", "figure", "has_table"),
    [
        ("compare", "support for one author", "ratios", False),
        ("attribute", "1 of 2 texts attributed to chatty", "probabilities", True),
        ("inspect", "3 authors suggested", "changes", False),
        ("group", "3 groups", "dendrogram", True),
        ("screen", "1 of 2 submissions is worth a look", "threshold", True),
        ("validate", "first for 6 of 6 works", "tippett", True),
    ],
)
def test_each_example_is_answered_with_one_click(page, question, headline, figure, has_table):
    page.locator(f"#start [data-example-of={question}]").click()
    section = page.locator(f"#{question}")
    assert headline in report_of(section).locator("h1").inner_text()
    assert (
        report_of(section).locator("#record code").first.inner_text() == section.locator("pre").text_content()
    )
    assert f"figures/{figure}.svg" in zipfile.ZipFile(saved(section, "Save the figures")).namelist()
    assert section.get_by_text("Save the table").is_visible() == has_table
    assert not section.locator(".stale").is_visible()


def test_by_keyboard_alone_and_the_command_repeats_it_whatever_the_names(page, tmp_path):
    names = [
        "-a'; touch made; '.txt",
        '$(touch made) `touch made` "b".txt',
        "<img src=x onerror=alert(1)>.txt",
    ]
    for name, source in zip(names, ("formal-walking", "chatty-bread", "formal-letters"), strict=True):
        shutil.copy(EXAMPLES / f"{source}.txt", tmp_path / name)
    shutil.copy(CAMPING, tmp_path / "wrong.txt")
    section = page.locator("#compare")
    tab_to(page, "Did the same person write these?")
    page.keyboard.press("Enter")
    expect(section.locator("h2").first).to_be_focused()
    for chosen in (names[:2], [names[2], "wrong.txt"]):
        with page.expect_file_chooser() as chooser:
            tab_to(page, "Choose files")
            page.keyboard.press("Enter")
        chooser.value.set_files([tmp_path / name for name in chosen])
        expect(section.get_by_text(chosen[0], exact=True)).to_be_visible()
    for control in ("Remove wrong.txt", "Get the answer"):
        tab_to(page, control)
        page.keyboard.press("Enter")
    assert names[2] in report_of(section).locator("#record").inner_text()
    assert page.locator("img").count() == report_of(section).locator("img").count() == 0

    tab_to(page, "Repeat this in a terminal")
    page.keyboard.press("Enter")
    zipfile.ZipFile(saved(section, "Save the texts")).extractall(again := tmp_path / "again")
    program = 'pan-verify() { "$0" -m pan_verify "$@"; }'
    subprocess.run(
        ["bash", "-c", f"{program}; {section.locator('pre').inner_text()}", sys.executable],
        cwd=again,
        check=True,
    )
    assert {path.name for path in again.iterdir()} == {"known", "questioned", "report.html", "figures"}
    ours, repeated = (
        re.sub(r"<div>Date</div><div>.*?<|<!--.*?-->", "", path.read_text("utf-8"))
        for path in (saved(section, "Save the report"), again / "report.html")
    )
    assert ours == repeated


def test_a_folder_and_a_table_are_corrected_and_an_unreadable_file_stops_nothing(page, tmp_path):
    (tmp_path / "broken.docx").write_text("No Word file.")
    (tmp_path / "مقال.txt").write_text(ARABIC, "utf-8")
    (tmp_path / "文章.txt").write_text(CHINESE, "gb18030")
    with (tmp_path / "class.csv").open("w", encoding="utf-8", newline="") as table:
        rows = [("李娜", CANDIDATES / "technical/pump.txt"), ("", CANDIDATES / "formal/walking.txt")]
        csv.writer(table).writerows(
            [("Student", "Essay"), *((n, file.read_text("utf-8")) for n, file in rows)]
        )
    section = section_of(page, "attribute")
    doubted, known = section.locator(".box").all()[:2]

    drag(doubted, CAMPING, EXAMPLES / "three-voices.md", *tmp_path.glob("*.txt"), tmp_path / "broken.docx")
    expect(doubted.locator("strong")).to_have_text("3 texts, and 2 not read")
    doubted.get_by_label("The encoding is").select_option("gb18030")
    expect(doubted.locator("strong")).to_have_text("4 texts, and 1 not read")
    shown = doubted.inner_text()
    assert "broken.docx cannot be read" in shown and "Left out: headings and contents" in shown
    assert "370 words" in shown and f"{len(CHINESE)} characters" in shown and CHINESE in shown
    assert doubted.get_by_text(ARABIC).evaluate("text => getComputedStyle(text).direction") == "rtl"

    drag(known, CANDIDATES / "chatty")
    expect(known.locator("strong")).to_have_text("2 texts by 2 writers")
    known.get_by_label("Take the writers from").select_option("folder")
    expect(known.locator("strong")).to_have_text("2 texts by 1 writer")
    known.locator("input[multiple]").set_input_files(tmp_path / "class.csv")
    known.get_by_label("The texts are in the column").last.select_option("Essay")
    known.get_by_label("Writer of class.csv/row 3").fill(MARKUP)
    known.get_by_label("The writers are in the column").last.select_option("Student")
    expect(known.get_by_label("Writer of class.csv/row 2")).to_have_value("李娜")
    expect(known.get_by_label("Writer of class.csv/row 3")).to_have_value(MARKUP)

    section.get_by_text("Get the answer").click()
    report = report_of(section).locator("main").inner_text()
    assert "Left out as unreadable: questioned/broken.docx" in report and "<img src=x" in report
    with saved(section, "Save the table").open(encoding="utf-8-sig") as table:
        answers = {row[0]: row[1] for row in csv.reader(table)}
    assert answers["questioned/camping.txt"] == "chatty" and len(answers) == 1 + 4
    known.get_by_label("Remove class.csv/row 2").click()
    expect(section.locator(".stale")).to_be_visible()


def test_a_report_could_not_run_a_script_in_the_page_or_on_its_own(app, page):
    job = app.new_job()
    (app.folder / job.removeprefix("/jobs/") / "report.html").write_text(
        "<h1>Calm</h1><script>document.querySelector('h1').textContent = 'Ran'</script>"
    )
    address = app.address.replace("/?", f"{job}/report.html?")
    page.locator("#group iframe").evaluate(
        "(frame, src) => new Promise((onload) => Object.assign(frame, { src, onload }))", address
    )
    assert page.frame_locator("#group iframe").locator("h1").text_content() == "Calm"
    page.goto(address)
    assert page.locator("h1").inner_text() == "Calm"


def test_long_work_shows_progress_and_cancel_ends_it_and_keeps_the_texts(app, page, tmp_path):
    write_author_folders(tmp_path, 30)
    section = section_of(page, "group")
    drag(section.locator(".box"), tmp_path)
    section.get_by_text("Get the answer").click()
    expect(section.locator(".working [role=status]")).to_have_text(re.compile(r": \d+ of \d+"))
    (worker,) = app.workers()
    folder = Path(worker.cwd())
    with (folder / "messages").open() as messages:
        page.keyboard.press("Enter")
        expect(section.get_by_text("Cancelled.")).to_be_visible()
        assert eventually(lambda: not folder.exists()) and not worker.is_running()
        assert messages.read().endswith("pan-verify: stopped\n")  # and did not just come to its end
    expect(section.get_by_text("Get the answer")).to_be_focused()
    assert section.locator("li").count() == 60 and not section.locator(".answer").is_visible()


def test_refusals_are_said_in_the_page_and_an_oversized_file_is_left_out(page, tmp_path):
    with (tmp_path / "huge.txt").open("wb") as huge:
        huge.truncate(files.MOST_FILE_BYTES + 1)
    section = section_of(page, "validate")
    section.get_by_text("Get the answer").click()
    expect(section.get_by_role("alert")).to_contain_text("needs 1 readable text")
    drag(section.locator(".box").first, tmp_path / "huge.txt", CAMPING)
    expect(section.get_by_text("Left out, as larger than 200 MB: huge.txt")).to_be_visible()
    section.get_by_text("Get the answer").click()
    expect(section.locator("form > .problem")).to_contain_text("writers")
