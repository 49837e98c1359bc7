"""A real scheduler and real workers, on loopback."""

import io
import shutil
import socket
import subprocess
import sys

import pytest

from benchmarks.processes import ROOT, LoopbackCluster, estimating, wait_until
from benchmarks.study_kills import kill_a_worker, stored
from solver import Settings, SolverError, estimate, report
from solver.study import cluster
from tests.commands import refusal, run
from tests.studies import BRISK, ENDLESS, TIGHT, TINY, rows_of


@pytest.fixture
def dask():
    with LoopbackCluster() as started:
        yield started


def test_a_cluster_gives_the_local_rows_even_when_a_worker_is_killed(dask, tmp_path):
    victim, _ = dask.add_workers(2)
    for settings in (TIGHT, Settings()):  # the second round retries
        _, remote = rows_of(estimate, TINY, 200, settings=settings, store=tmp_path / "a.db", scheduler=dask.address)
        assert remote == rows_of(estimate, TINY, 200, settings=settings, store=tmp_path / "b.db")[1]
    _, blind = rows_of(estimate, TINY, 200, player="blind", scheduler=dask.address)
    assert blind == rows_of(estimate, TINY, 200, player="blind")[1]
    store, disturbed, undisturbed = tmp_path / "study.db", io.StringIO(), io.StringIO()
    kill_a_worker(dask, victim, ("tarantula", "--count", 400_000, "--budget", BRISK.budget), store, after=10_000)
    report(store, csv=disturbed)
    estimate("tarantula", 400_000, settings=BRISK, csv=undisturbed)
    assert disturbed.getvalue().splitlines() == undisturbed.getvalue().splitlines()


def test_a_worker_with_another_version_is_refused_whenever_it_joins(dask, tmp_path):
    shutil.copytree(ROOT / "solver", tmp_path / "solver", ignore=shutil.ignore_patterns("__pycache__"))
    with (tmp_path / "solver/engine/settings.py").open("a") as source:
        source.write("DEFAULT_BUDGET += 1\n")
    with estimating("wisp", "--count", 10, "--scheduler", dask.address, stderr=subprocess.PIPE) as early:
        assert "Waiting for a worker" in early.stderr.readline()
        dask.add_workers(1, source=tmp_path)
        assert "install the same version" in early.stderr.read()
        assert early.wait() == 1
    with pytest.raises(SolverError, match="install the same version"):
        estimate("wisp", 10, scheduler=dask.address, store=tmp_path / "study.db")
    assert not (tmp_path / "study.db").exists()


def test_losing_the_scheduler_gets_one_line_and_keeps_the_store(dask, tmp_path):
    dask.add_workers(1)
    store = tmp_path / "study.db"
    study = *ENDLESS, "--store", store, "--scheduler", dask.address
    with estimating(*study, stderr=subprocess.PIPE) as process:
        wait_until(lambda: stored(store))
        dask.scheduler.kill()
        assert process.stderr.read() == f"Error: lost the scheduler at {dask.address}\n"
        assert process.wait() == 1
    assert stored(store) > 0


def test_an_unreachable_scheduler(monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        result = run(f"estimate wisp --count 5 --scheduler 127.0.0.1:{deaf.getsockname()[1]}", status=1)
    assert "no Dask scheduler answers" in result.stderr


def test_a_missing_extra_names_its_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert 'pip install ".[cluster]"' in refusal("estimate wisp --count 5 --scheduler 127.0.0.1:0")
