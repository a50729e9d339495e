"""Work that is spread over the cores gives what one core does, and leaves nothing behind."""

import json
import os
import signal
import sys
from itertools import count, islice

import joblib
import psutil
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from pan_common import process
from pan_common.io.forks import forking, in_forks
from pan_common.runtime import hardware
from pan_verify.cli import main
from writers import strangers

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only there do commands fork")
# Python warns of any fork beside threads, which other tests leave.
pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")


def with_its_process(item):
    return item, os.getpid()


@on_linux
@pytest.mark.parametrize("length", [0, 1, 2, 3, 7])
def test_forks_keep_the_order_share_the_work_and_end(length):
    with forking(3):
        found = list(in_forks(with_its_process, range(length)))
    processes = {number for _, number in found}
    assert [item for item, _ in found] == list(range(length)) and len(processes) == min(length, 3)
    assert not any(map(psutil.pid_exists, processes - {os.getpid()}))


def test_nothing_forks_outside_a_command_or_inside_a_fork():
    def processes(_=None):
        return {number for _, number in in_forks(with_its_process, range(4))}

    assert processes() == {os.getpid()}
    with forking(2):
        assert list(map(len, in_forks(processes, range(2)))) == [1, 1]


@on_linux
def test_the_work_of_a_killed_fork_is_done_and_a_forks_error_is_raised():
    ours = os.getpid()

    def fatal(item):
        if item == 3 and os.getpid() != ours:
            os.kill(os.getpid(), signal.SIGKILL)
        return item

    with forking(2):
        assert list(in_forks(fatal, range(8))) == list(range(8))
        with pytest.raises(ZeroDivisionError):
            list(in_forks(lambda item: 1 / item, [1, 0]))


@on_linux
def test_a_fork_holds_no_file_of_the_commands_and_ends_when_the_results_are_dropped(tmp_path):
    with forking(2), (tmp_path / "lock").open("w"):
        results = in_forks(with_its_process, count())
        _, (_, fork) = islice(results, 2)
        assert str(tmp_path / "lock") not in [file.path for file in psutil.Process(fork).open_files()]
        results.close()
    assert not psutil.pid_exists(fork)


def test_the_number_of_cores_changes_no_byte(tmp_path, monkeypatch, capsys):
    texts = strangers(120)
    pairs = [{"id": str(n), "pair": [texts[n % 7], texts[n]]} for n in range(10, 90)]
    (tmp_path / "pairs.jsonl").write_text("\n".join(map(json.dumps, pairs)), encoding="utf-8")
    for number, text in enumerate(texts):
        folder = tmp_path / (f"known/{number % 4}" if number < 12 else "asked")
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{number}.txt").write_text(text, encoding="utf-8")

    def written(cores):
        for module in ("cli.program", "runtime.threads"):
            monkeypatch.setattr(f"pan_common.{module}.cores", lambda: cores)
        assert main(["-i", tmp_path / "pairs.jsonl", "-o", tmp_path / "out", "--model", "fast"]) == 0
        flags = ["--candidates", tmp_path / "known", "--model", "fast", "--csv", tmp_path / "table.csv"]
        assert main(["attribute", tmp_path / "asked", *flags]) == 0
        files = tmp_path / "out/answers.jsonl", tmp_path / "table.csv"
        return capsys.readouterr().out, [file.read_bytes() for file in files]

    assert written(1) == written(3)


def test_blas_gets_its_threads_back_when_the_last_of_overlapping_blocks_ends():
    def threads():
        return {library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"}

    with threadpool_limits(2, "blas"):
        before, first, second = threads(), process.one_blas_thread(), process.one_blas_thread()
        first.__enter__(), second.__enter__(), first.__exit__(None, None, None)
        assert threads() <= {1}
        second.__exit__(None, None, None)
        assert threads() == before


@on_linux
@pytest.mark.parametrize(
    ("quota", "expected"),
    [([], 4), (["max 100000"], 4), (["150000 100000"], 2), (["-1", "100000"], 4), (["50000", "100000"], 1)],
)
def test_cores_are_the_physical_ones_within_a_containers_quota(tmp_path, monkeypatch, quota, expected):
    for number in range(8):
        (tmp_path / f"cpu{number}").write_text(f"{number % 4},{number % 4 + 4}\n")
    for number, text in enumerate(quota):
        (tmp_path / f"quota{number}").write_text(f"{text}\n")
    monkeypatch.setattr(hardware, "_TOPOLOGY", f"{tmp_path}/cpu{{}}")
    monkeypatch.setattr(hardware, "_QUOTA_FILES", [[f"{tmp_path}/quota{n}" for n in range(2)]])
    monkeypatch.setattr(os, "cpu_count", lambda: 8)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(8))
    monkeypatch.delenv("LOKY_MAX_CPU_COUNT", raising=False)
    assert hardware.cores.__wrapped__() == expected


def test_cores_are_as_many_as_joblib_finds():
    assert hardware.cores.__wrapped__() == joblib.cpu_count(only_physical_cores=True)
