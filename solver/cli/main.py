"""The `spidersolve` command: finds its subcommands, and turns failures into exit statuses."""

import gc
import io
import os
import signal
import sys
from contextlib import suppress
from importlib import import_module
from typing import Any, NoReturn

import click

from solver import __version__
from solver.cli import COMMANDS
from solver.cli.status import Status
from solver.game.errors import BadInput, SolverError


class Commands(click.Group):
    """Imports a subcommand only when it is called, and reports its failure in one line."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return getattr(import_module(f"solver.cli.{cmd_name}"), cmd_name) if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            try:
                return super().invoke(ctx)
            finally:
                sys.stdout.flush()
        except KeyboardInterrupt:
            ctx.exit(Status.INTERRUPTED)
        except BrokenPipeError:
            ctx.exit(Status.PIPE_CLOSED)
        except click.UsageError as error:
            _fail(error.format_message(), Status.BAD_INPUT)
        except BadInput as error:
            _fail(str(error), Status.BAD_INPUT)
        except (SolverError, OSError) as error:
            _fail(str(error), Status.FAILED)
        except MemoryError:
            _fail("out of memory; try a lower --memory", Status.FAILED)


def _fail(message: str, status: Status) -> NoReturn:
    click.echo(f"Error: {message}", err=True)
    raise click.exceptions.Exit(status)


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
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))  # so that drafts are cleaned up
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        cli(prog_name="spidersolve")
    except SystemExit as stop:
        for stream in (sys.stdout, sys.stderr):
            with suppress(OSError):
                stream.flush()
        # Skip the interpreter's shutdown: it is slow with numba loaded, and a compile may still be running.
        os._exit(int(stop.code or 0))
    raise AssertionError("click always exits")
