"""Starts pan-app, and speaks to it as its page does."""

import json
import os
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from urllib.parse import parse_qs, urlencode, urlsplit

import psutil


@contextmanager
def running_app(temporary_folder, *program):
    command = [*(program or (sys.executable, "-m", "pan_app")), "--no-browser", "--port=0"]
    environment = os.environ | {"TMPDIR": str(temporary_folder)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process:
        try:
            yield App(process, temporary_folder)
        finally:
            process.terminate()


def eventually(condition):
    for _ in range(2400):  # a busy machine is no failure
        if found := condition():
            return found
        time.sleep(0.05)
    raise AssertionError("it never came to pass")


class App:
    def __init__(self, process, temporary_folder):
        self.process, self.address = process, process.stdout.readline().strip()
        parts = urlsplit(self.address)
        self.port, (self.token,) = parts.port, parse_qs(parts.query)["token"]
        (self.folder,) = temporary_folder.glob("pan-*")

    def send(self, method, path, body=None, headers=(), **query):
        """The response, with its `content` read."""
        body = json.dumps(body).encode() if isinstance(body, dict) else body
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=120)) as connection:
            connection.request(
                method, f"{path}?{urlencode({'token': self.token} | query)}", body, dict(headers)
            )
            response = connection.getresponse()
            response.content = response.read(response.length)
        return response

    def accepted(self, *request, **query):
        response = self.send(*request, **query)
        assert response.status == 200, response.content
        return response.content

    def get(self, path):
        return self.accepted("GET", path)

    def new_job(self):
        return f"/jobs/{json.loads(self.accepted('POST', '/jobs'))['job']}"

    def outcome(self, job):
        eventually(lambda: "running" not in json.loads(self.get(job)))
        return json.loads(self.get(job))

    def start_reading(self, files, **settings):
        dropped, job = self.new_job(), self.new_job()
        for name, content in files.items():
            self.accepted("PUT", f"{dropped}/files", content, name=name)
        self.accepted("POST", f"{job}/read", settings, drop=dropped.removeprefix("/jobs/"))
        return job

    def drop(self, files, **settings):
        """Its texts as they were read, each ready to be chosen."""
        job = self.start_reading(files, **settings)
        assert "error" not in self.outcome(job)
        texts = json.loads(self.get(f"{job}/listing.json"))["texts"]
        return [text | {"drop": job.removeprefix("/jobs/"), "number": n} for n, text in enumerate(texts)]

    def answer(self, question, **boxes):
        job = self.new_job()
        self.accepted("POST", f"{job}/ask", {"question": question, "boxes": boxes})
        assert "error" not in self.outcome(job)
        return job

    def workers(self):
        children = psutil.Process(self.process.pid).children()
        return [child for child in children if _is_worker(child)]


def _is_worker(process):
    try:
        return "pan_app.worker" in process.cmdline()
    except psutil.NoSuchProcess:
        return False
