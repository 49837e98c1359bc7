"""The `spidersolve` command: finds its subcommands, and turns failures into exit statuses."""

import errno
import gc
import io
import os
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any, NoReturn

import click

from solver import __version__
from solver.cli import COMMANDS
from solver.cli.messages import as_text, with_flags
from solver.cli.signals import Endings
from solver.cli.status import Status
from solver.game.errors import BadInput, SolverError


class Commands(click.Group):
    """Imports a subcommand only when it is called, and reports its failure in one line."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return getattr(import_module(f"solver.cli.{cmd_name}"), cmd_name) if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        arguments = list(ctx.args)
        try:
            try:
                return super().invoke(ctx)
            finally:
                sys.stdout.flush()
        except KeyboardInterrupt:
            status = Status.INTERRUPTED
        except click.UsageError as error:
            status = _complain(error.format_message(), Status.BAD_INPUT)
        except SolverError as error:
            message = with_flags(str(error), self.get_command(ctx, ctx.invoked_subcommand or ""), arguments)
            status = _complain(message, Status.BAD_INPUT if isinstance(error, BadInput) else Status.FAILED)
        except OSError as error:
            status = _system_failure(error)
        except MemoryError:
            status = _complain("out of memory; try a lower --memory", Status.FAILED)
        raise click.exceptions.Exit(status)


def _system_failure(error: OSError) -> Status:
    # Windows reports a write to a closed pipe as an invalid argument. A bad path does that too, but has a name.
    on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and error.filename is None
    if isinstance(error, BrokenPipeError) or on_windows:
        return Status.PIPE_CLOSED
    return _complain(str(error), Status.FAILED)


def _complain(message: str, status: Status) -> Status:
    with suppress(OSError):
        click.echo(f"Error: {as_text(message)}", err=True)
    return status


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, message="spidersolve %(version)s")
def cli() -> None:
    """Solve and analyze Will o' the Wisp, Tarantula and the Spider family of solitaires.

    \b
    Example:
      spidersolve solve wisp --seed 1
    """


def main() -> NoReturn:
    gc.set_threshold(100_000)  # importing numba makes many objects and no garbage
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # or numpy starts a pool that nothing here uses
    _prepare_streams()
    endings, status = Endings(), 0
    try:
        cli(prog_name="spidersolve")
    except SystemExit as stop:
        status = int(stop.code or 0)
    except OSError as error:  # while printing --help or --version
        status = _system_failure(error)
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError):
            stream.flush()
    # Skip the interpreter's shutdown: it is slow with numba loaded, and a compile may still be running.
    os._exit(128 + endings.received if endings.received else status)


def _prepare_streams() -> None:
    """Python has None for a closed stream. Notices may then vanish, but results must not, so their stand-in refuses."""
    if sys.stdout is None:
        sys.stdout = Path(os.devnull).open()  # noqa: SIM115
    if sys.stderr is None:
        sys.stderr = Path(os.devnull).open("w")  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
