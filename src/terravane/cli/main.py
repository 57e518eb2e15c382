"""The `terravane` command. Each subcommand is imported only when it is needed."""

import atexit
import gc
import os
import sys
from importlib import import_module
from typing import Any

import click

from terravane.cli.failures import EXPECTED_FAILURES, failure_text, without_python_warnings
from terravane.cli.terminal import prepare_streams, say

# In the order of the help. Each is the `command` of the module of that name in `commands/`.
COMMANDS = (
    "app",
    "forecast",
    "prepare",
    "hardmode",
    "aether",
    "seeds",
    "spread",
    "leaks",
    "quarantine",
    "spray",
    "changes",
    "purify",
    "freeze",
    "info",
    "map",
    "report",
    "worlds",
    "restore",
)
_OBJECTS_BETWEEN_COLLECTIONS = 100_000
_FILES_CAN_BE_DROPPED = sys.platform == "win32"


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"terravane.cli.commands.{cmd_name}").command
        return command

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        if args[0] not in COMMANDS:
            from difflib import get_close_matches

            if near := get_close_matches(args[0].lower(), COMMANDS, n=1):
                ctx.fail(f"There is no command {args[0]!r}. Did you mean {near[0]!r}?")
        return super().resolve_command(ctx, args)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """A world file with no command, which is what dropping one on the program gives."""
        if args and args[0].rstrip(" \"'").lower().endswith((".wld", ".wld.bak")):
            # A drop gives full paths and no options, and leaves the current folder to chance.
            dropped = _FILES_CAN_BE_DROPPED and all(map(os.path.isabs, args))
            args = ["report", *["--beside-world"] * dropped, *args]
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with without_python_warnings():
                return super().invoke(ctx)
        except BrokenPipeError:
            raise  # Nobody is reading any more, and Click leaves quietly.
        except EXPECTED_FAILURES as error:
            cause = failure_text(error)
        say(f"Error: {cause}".split("\n", 1), err=True)
        raise click.exceptions.Exit(1)


@click.group(
    cls=_Commands,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="terravane")
def main() -> None:
    """Where Hardmode will strike and where the Aether is, in your Terraria world.

    WORLD is a .wld file, the name of one of your worlds, a folder of them, or `demo`.
    A .wld file with no command gets its report.
    """
    if click.get_current_context().invoked_subcommand is None:
        from terravane.cli.commands.worlds import welcome

        say(welcome())


def run() -> None:
    # Starting a pool of linear-algebra threads is a good part of importing NumPy. We use none.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Importing makes many objects and no garbage. Looking for it then, and on the way out, would
    # take a sixth of a short run.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    prepare_streams()
    main(prog_name="terravane", windows_expand_args=False)
