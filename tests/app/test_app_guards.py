"""Whom pan-app answers, what it takes, and what it leaves behind."""

import io
import signal
import struct
import zipfile

import psutil
import pytest

from app_client import eventually, running_app
from pan_app import files
from pan_app.cli import main


def test_it_listens_on_loopback_alone(app):
    listening = [own.laddr for own in psutil.Process(app.process.pid).net_connections() if not own.raddr]
    assert listening == [("127.0.0.1", app.port)]
    assert app.address.startswith(f"http://127.0.0.1:{app.port}/") and len(app.token) > 40


@pytest.mark.parametrize("token", ["", "wrong", "é"])
def test_everything_needs_the_token(app, token):
    job = app.new_job()
    asked = [("GET", path) for path in ("/", "/static/page.js", "/examples/documents/three-voices.md", job)]
    asked += [("POST", "/jobs"), ("PUT", f"{job}/files"), ("DELETE", job), ("GET", f"{job}/texts.zip")]
    responses = [app.send(*request, token=token) for request in asked]
    assert {response.status for response in responses} == {403}
    assert not any(app.token.encode() in response.content for response in responses)


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:{}", "Origin": "http://localhost:{}"}, 200),
        ({"Origin": "http://127.0.0.1:{}"}, 200),
        ({"Host": "other.example:{}"}, 403),
        ({"Host": "other.example:{}", "Origin": "http://other.example:{}"}, 403),
        ({"Host": "127.0.0.1:1"}, 403),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_another_host_or_origin_is_refused_even_with_the_token(app, headers, status):
    headers = {name: value.format(app.port) for name, value in headers.items()}
    assert app.send("POST", "/jobs", headers=headers).status == status


@pytest.mark.parametrize("name", ["../a.txt", "x/../../a.txt", "/a.txt", "..\\a.txt", "x/..", ".", ""])
def test_a_name_that_points_outside_is_refused(app, name):
    job, before = app.new_job(), set(app.folder.parent.rglob("*"))
    response = app.send("PUT", f"{job}/files", b"Text.", name=name)
    assert response.status == 400 and b"points outside" in response.content
    assert set(app.folder.parent.rglob("*")) == before


def test_odd_and_repeated_names_get_files_of_their_own(app):
    job, names = (
        app.new_job(),
        ["a.txt", "a.txt", "C:\\a.txt", "nul\0.txt", f"{'长' * 300}.txt", " .. /a.txt"],
    )
    for name in names:
        app.accepted("PUT", f"{job}/files", b"Text.", name=name)
    assert len(list((app.folder / job.removeprefix("/jobs/") / "dropped").rglob("*.txt"))) == len(names)


def test_only_results_and_examples_can_be_fetched(app):
    job = app.start_reading({"a.txt": b"A short text."})
    paths = [f"{job}/messages", f"{job}/dropped/a.txt", "/examples/../pyproject.toml", "/jobs/../report.html"]
    assert {app.send("GET", path).status for path in paths} == {404}
    app.accepted("DELETE", job)


def test_a_file_past_the_limit_is_refused_before_it_is_sent(app):
    announced = {"Content-Length": str(files.MOST_FILE_BYTES + 1)}
    response = app.send("PUT", f"{app.new_job()}/files", headers=announced, name="a.txt")
    assert response.status == 413 and b"limit of 200,000,000" in response.content


def test_a_zip_past_the_limit_is_not_unpacked(app):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("a.txt", "Text.")
    content = bytearray(packed.getvalue())
    struct.pack_into("<I", content, content.index(b"PK\1\2") + 24, files.MOST_DROP_BYTES + 1)
    assert "limit of 1,000,000,000" in app.outcome(app.start_reading({"a.zip": bytes(content)}))["error"]


def test_a_table_past_the_limit_is_not_read(app):
    table = b"text\n" + b"A row.\n" * (files.MOST_DROP_TEXTS + 1)
    assert "5,001 texts are past the limit" in app.outcome(app.start_reading({"a.csv": table}))["error"]


@pytest.mark.parametrize("limit", ["MOST_DROP_TEXTS", "MOST_DROP_BYTES"])
def test_the_files_of_a_drop_add_up_to_its_limits(limit, tmp_path, monkeypatch):
    from pan_app.jobs import Jobs
    from pan_app.server import create_app

    monkeypatch.setattr(files, limit, 2)
    client = create_app(Jobs(tmp_path), "t").test_client()
    address = f"/jobs/{client.post('/jobs?token=t').json['job']}/files?token=t&name=a.txt"
    assert [client.put(address, data=b"a").status_code for _ in range(3)] == [200, 200, 413]


@pytest.mark.parametrize(
    "body", [b"", {"question": "train", "boxes": {}}, {"question": "group", "boxes": {"texts": [1]}}]
)
def test_a_request_that_makes_no_sense_is_refused(app, body):
    assert app.send("POST", f"{app.new_job()}/ask", body).status == 400


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_the_private_folder_and_the_work_end_with_it(stop, tmp_path):
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job would ignore it
    with running_app(tmp_path) as app:
        signal.signal(signal.SIGINT, previous)
        assert app.folder.stat().st_mode & 0o077 == 0
        app.start_reading({"a.txt": b"A private text."})
        (worker,) = eventually(app.workers)
        app.process.send_signal(stop)
        app.process.wait()
        assert stop == signal.SIGKILL or not worker.is_running()
        assert eventually(lambda: not any(tmp_path.iterdir()))


def test_a_wrong_port_is_named(capsys):
    assert main(["--port=70000"]) == 2
    assert "from 0 to 65535" in capsys.readouterr().err
