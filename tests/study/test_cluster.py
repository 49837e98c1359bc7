"""A real scheduler and real workers, on loopback."""

import io
import json
import pickle
import pickletools
import shutil
import socket
import sys
from pathlib import Path

import pytest

from solver import Settings, SolverError, estimate, report
from solver.study import cluster
from tests.support.commands import refusal, run


@pytest.mark.slow
def test_a_cluster_gives_the_local_rows_even_when_a_worker_is_killed(
    dask, tmp_path, tiny, tight, brisk, store, rows_of, estimating, wait_until, stored
):
    victim, _ = dask.add_workers(2)
    for settings in (tight, Settings()):  # the second round retries
        _, remote = rows_of(estimate, tiny, 200, settings=settings, store=tmp_path / "a.db", scheduler=dask.address)
        assert remote == rows_of(estimate, tiny, 200, settings=settings, store=tmp_path / "b.db")[1]
    _, blind = rows_of(estimate, tiny, 200, player="blind", scheduler=dask.address)
    assert blind == rows_of(estimate, tiny, 200, player="blind")[1]
    disturbed, undisturbed = io.StringIO(), io.StringIO()
    study = "tarantula", "--count", 250_000, "--budget", brisk.budget
    process = estimating(*study, "--store", store, "--scheduler", dask.address)
    wait_until(lambda: stored() > 10_000)
    victim.kill()
    assert stored() < json.loads(process.communicate()[0])["deals"]
    report(store, csv=disturbed)
    estimate("tarantula", 250_000, settings=brisk, csv=undisturbed)
    assert disturbed.getvalue().splitlines() == undisturbed.getvalue().splitlines()


@pytest.mark.slow
def test_a_worker_with_another_version_is_refused_whenever_it_joins(dask, tmp_path, estimating):
    shutil.copytree(
        Path(cluster.__file__).parents[2] / "solver", tmp_path / "solver", ignore=shutil.ignore_patterns("__pycache__")
    )
    with (tmp_path / "solver/engine/settings.py").open("a") as source:
        source.write("ANOTHER_VERSION = True\n")
    early = estimating("wisp", "--count", 10, "--scheduler", dask.address)
    assert "Waiting for a worker" in early.stderr.readline()
    dask.add_workers(1, source=tmp_path)
    [complaint] = early.stderr.read().splitlines()
    assert complaint.startswith("Error: the worker at tcp://127.0.0.1:")
    assert early.wait() == 1
    with pytest.raises(SolverError, match=r"has spidersolve \S+ on Python 3.*install the same versions"):
        estimate("wisp", 10, scheduler=dask.address, store=tmp_path / "study.db")
    assert not (tmp_path / "study.db").exists()


@pytest.mark.slow
def test_losing_the_scheduler_gets_one_line_and_keeps_the_store(
    dask, tmp_path, long_study, store, estimating, wait_until, stored
):
    dask.add_workers(1)
    process = estimating(*long_study, "--store", store, "--scheduler", dask.address)
    wait_until(stored)
    dask.scheduler.kill()
    assert process.stderr.read() == f"Error: lost the scheduler at {dask.address}\n"
    assert process.wait() == 1
    assert stored() > 0


def test_calls_travel_by_name_because_code_would_crash_another_python():
    call = cluster._call(cluster.installation)
    assert [text for _, text, _ in pickletools.genops(call) if isinstance(text, str | bytes)] == [
        "solver.study.cluster",
        "installation",
    ]
    assert pickle.loads(call).endswith("on Python {}.{}".format(*sys.version_info))


def test_an_unreachable_scheduler(monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        result = run(f"estimate wisp --count 5 --scheduler 127.0.0.1:{deaf.getsockname()[1]}", status=1)
    assert "no Dask scheduler answers" in result.stderr


def test_a_missing_extra_names_its_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert 'pip install ".[cluster]"' in refusal("estimate wisp --count 5 --scheduler 127.0.0.1:0")
