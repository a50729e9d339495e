"""The page, and what it can ask for."""

import shlex
import shutil
import zipfile
from tempfile import TemporaryFile

import msgspec
from flask import Flask, Response, abort, render_template, request, send_file, send_from_directory
from werkzeug.exceptions import HTTPException

from pan_app import files
from pan_app.arranging import FIGURES, REPORT, TABLE, Request, arrange
from pan_app.drops import DROPPED, LISTING, Settings
from pan_app.guards import guard
from pan_app.jobs import Job, Jobs
from pan_app.questions import EXAMPLES, OPTIONS, QUESTIONS
from pan_common.io import limits
from pan_common.io.errors import LimitError, PanError, describe

_BOXES = {box.folder for question in QUESTIONS.values() for box in question.boxes}
_ARCHIVES = {"figures.zip": [FIGURES], "texts.zip": sorted(_BOXES)}


def create_app(jobs: Jobs, token: str) -> Flask:
    app = Flask("pan_app")
    app.config["MAX_CONTENT_LENGTH"] = files.MOST_FILE_BYTES
    guard(app, token)
    for kind in (HTTPException, PanError, OSError, LookupError, msgspec.DecodeError):
        app.register_error_handler(kind, _refusal)

    def job_named(name: str) -> Job:
        return jobs.by_name.get(name) or abort(404, "These texts have been removed. Add them again.")

    @app.get("/")
    def page() -> str:
        return render_template("page.html", questions=QUESTIONS, options=OPTIONS, limits=files)

    @app.get("/examples/<path:name>")
    def example(name: str) -> Response:
        return send_from_directory(EXAMPLES, name)

    @app.post("/jobs")
    def add() -> dict[str, str]:
        return {"job": jobs.add().folder.name}

    @app.delete("/jobs/<name>")
    def remove(name: str) -> dict[str, str]:
        jobs.remove(name)
        return {}

    @app.put("/jobs/<name>/files")
    def upload(name: str) -> dict[str, str]:
        job, steps = job_named(name), files.steps_of(request.args["name"])
        if (size := request.content_length) is None:
            abort(411)
        limits.check(size, files.MOST_FILE_BYTES, "bytes", steps[-1])
        limits.check(job.files + 1, files.MOST_DROP_TEXTS, "files")
        limits.check(job.size + size, files.MOST_DROP_BYTES, "bytes")
        job.files, job.size = job.files + 1, job.size + size
        with (job.folder / "partial").open("wb") as file:  # half a text must not be read as the whole
            shutil.copyfileobj(request.stream, file)
        (job.folder / "partial").rename(files.new_file(job.folder / DROPPED, *steps))
        return {}

    @app.post("/jobs/<name>/read")
    def read(name: str) -> dict[str, str]:
        job, settings = job_named(name), msgspec.json.decode(request.data, type=Settings)
        shutil.copytree(job_named(request.args["drop"]).folder / DROPPED, job.folder / DROPPED)
        job.start(["read", msgspec.json.encode(settings).decode()])
        return {}

    @app.post("/jobs/<name>/ask")
    def ask(name: str) -> dict[str, str]:
        job, asked = job_named(name), msgspec.json.decode(request.data, type=Request)
        job.start(command := arrange(asked, job.folder, lambda drop: job_named(drop).folder))
        return {"command": shlex.join(command)}

    @app.get("/jobs/<name>")
    def state(name: str) -> dict[str, object]:
        job = job_named(name)
        return job.state() or {
            "table.csv": (job.folder / TABLE).exists(),
            "figures.zip": any(job.folder.glob(f"{FIGURES}/*")),
        }

    @app.get(f"/jobs/<name>/<any('{REPORT}', '{TABLE}', '{LISTING}'):file>")
    def result(name: str, file: str) -> Response:
        return send_from_directory(job_named(name).folder, file)

    @app.get(f"/jobs/<name>/<any{tuple(_ARCHIVES)}:file>")
    def archive(name: str, file: str) -> Response:
        folder = job_named(name).folder
        packed = TemporaryFile(dir=folder)  # noqa: SIM115 (the response closes it)
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as zipped:
            for path in sorted(path for top in _ARCHIVES[file] for path in (folder / top).rglob("*")):
                zipped.write(path, path.relative_to(folder))
        packed.seek(0)
        return send_file(packed, download_name=file)

    return app


def _refusal(error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return Response(error.description, error.code, mimetype="text/plain")
    status = 413 if isinstance(error, LimitError) else 500 if isinstance(error, OSError) else 400
    words = describe(error) if isinstance(error, PanError | OSError) else f"Not understood: {error}"
    return Response(words, status, mimetype="text/plain")
