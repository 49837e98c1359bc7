"""No test runs for ever or leaves a process behind, however the suite was started."""

import signal

import pytest

from tests.commands import DEADLINE, STARTED


def pytest_configure():
    # `nohup make test &` ignores both. Our processes would inherit that, but a handler is reset for them.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if signal.getsignal(signal.SIGHUP) is signal.SIG_IGN:
        signal.signal(signal.SIGHUP, lambda number, frame: None)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol():
    """A hook, unlike a fixture, also covers the fixtures that tests share."""
    signal.signal(signal.SIGALRM, lambda number, frame: pytest.fail(f"still running after {DEADLINE} s"))
    signal.alarm(DEADLINE)
    try:
        return (yield)
    finally:
        signal.alarm(0)
        while STARTED:
            with STARTED.pop() as process:
                process.kill()
