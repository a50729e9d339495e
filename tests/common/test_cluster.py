"""--ray on real clusters, all of them on loopback."""

import ast
import ipaddress
import os
import shutil
import socket
import sys
import tempfile
import time
from contextlib import suppress
from importlib.util import find_spec
from inspect import getsource
from itertools import takewhile
from textwrap import dedent
from unittest.mock import patch

import psutil
import pytest

import pan_style.cli
import pan_verify.cli
from pan_common.process import keeping_signal_handlers, ray_on_loopback
from run_inputs import CHECKOUT, contents, flags, pairs, start, write_documents, write_pairs

needs_ray = pytest.mark.skipif(not find_spec("ray"), reason="the ray extra is not installed")


@pytest.fixture
def ray_folder():
    """Ray's sockets need a shorter path than tmp_path."""
    with (
        tempfile.TemporaryDirectory(dir="/tmp", ignore_cleanup_errors=True) as folder,
        patch.dict(os.environ, RAY_TMPDIR=folder),
    ):
        yield folder


@pytest.fixture
def cluster(ray_folder):
    with keeping_signal_handlers(), ray_on_loopback():
        from ray.cluster_utils import Cluster

        nodes = Cluster()
        try:
            nodes.add_node(num_cpus=0, include_dashboard=False, no_monitor=True, include_log_monitor=False)
            yield nodes
        finally:
            nodes.shutdown()


def busy_workers(node):
    busy = []
    for process in psutil.Process(node.all_processes["raylet"][0].process.pid).children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            busy += [process] if "ray::_answer" in "".join(process.cmdline()) else []
    return busy


@needs_ray
@pytest.mark.thorough
def test_a_cluster_that_loses_a_worker_gives_the_same_bytes(tmp_path, cluster):
    source = write_pairs(tmp_path / "in", [*pairs(160), "broken"])
    model = shutil.copytree(CHECKOUT / "models" / "verify" / "fast", tmp_path / "model")
    assert pan_verify.cli.main(flags(source, tmp_path / "plain", model)) == 1
    doomed, survivor = cluster.add_node(), cluster.add_node()
    with start("pan_verify", [*flags(source, tmp_path / "out", model), "--ray", cluster.address]) as driver:
        try:
            deadline = time.monotonic() + 300
            while not (busy_workers(doomed) and (others := busy_workers(survivor))):
                assert driver.poll() is None, driver.stderr.read()
                assert time.monotonic() < deadline
                time.sleep(0.05)
            # A fresh process on the surviving node can only get the model and problems from the driver.
            shutil.rmtree(model)
            shutil.rmtree(source)
            others[0].kill()
            cluster.remove_node(doomed, allow_graceful=False)
            messages = driver.communicate(timeout=300)[1]
        finally:
            driver.kill()
    assert b"160 of 161 pairs answered" in messages
    assert driver.returncode == 1
    assert contents(tmp_path / "out") == contents(tmp_path / "plain")


@needs_ray
@pytest.mark.slow
def test_a_local_cluster_gives_the_same_bytes_stays_on_loopback_and_leaves_nothing(tmp_path, ray_folder):
    source = write_documents(tmp_path / "in", range(40))
    for number in range(40, 200):  # their messages fill the pipe, which holds the run while we look at it
        (source / f"problem-{number}.txt").write_bytes(b"\xff")
    assert pan_style.cli.main(flags(source, tmp_path / "plain")) == 1
    with start("pan_style", [*flags(source, tmp_path / "out"), "--ray", "local"]) as driver:
        before = b"".join(takewhile(lambda line: b"problem-40.txt" not in line, driver.stderr))
        assert b"error" not in before, before.decode()
        commands, hosts = [], set()
        for process in psutil.Process(driver.pid).children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                commands += process.cmdline()[:3]
                hosts |= {
                    end.ip for link in process.net_connections() for end in (link.laddr, link.raddr) if end
                }
        driver.communicate(timeout=300)
    assert hosts
    assert all(ipaddress.ip_address(host.removeprefix("::ffff:")).is_loopback for host in hosts)
    assert not [word for word in commands if word.endswith("dashboard.py")]  # it reports usage
    assert contents(tmp_path / "out") == contents(tmp_path / "plain")
    assert not os.listdir(ray_folder)  # noqa: PTH208


@needs_ray
def test_ray_still_starts_its_usage_server_only_where_we_stop_it_and_has_no_setting_for_it():
    """When this fails, see whether `ray_on_loopback` still needs its patch. It reads Ray's source, since that
    server asks the cloud providers' addresses as it starts."""
    with ray_on_loopback():
        from ray._private import node, services
    (start_head,) = ast.parse(dedent(getsource(node.Node.start_head_processes))).body
    assert any(ast.unparse(statement).startswith("self.start_api_server(") for statement in start_head.body)
    callers = [
        getsource(own).count("services.start_api_server(") for own in (node, node.Node.start_api_server)
    ]
    assert callers == [1, 1]
    assert "--modules-to-load=UsageStatsHead" in getsource(services.start_api_server)


def refusal(tmp_path, capsys, address):
    argv = flags(write_pairs(tmp_path / "in", pairs(1)), tmp_path / "out", "no-such-model")
    return pan_verify.cli.main([*argv, "--ray", address]), capsys.readouterr().err


def test_a_missing_extra_says_what_to_install(tmp_path, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    status, message = refusal(tmp_path, capsys, "local")
    assert status == 2
    assert "pip install 'pan-authorship[ray]'" in message


def test_a_malformed_address_is_wrong_usage(tmp_path, capsys):
    status, message = refusal(tmp_path, capsys, "locale")
    assert status == 2
    assert "HOST:PORT" in message


@needs_ray
def test_an_address_with_no_cluster_is_refused_at_once(tmp_path, capsys):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        status, message = refusal(tmp_path, capsys, f"127.0.0.1:{deaf.getsockname()[1]}")
    assert status == 1
    assert "no Ray cluster answers" in message
