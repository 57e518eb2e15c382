"""`terravane app`."""

import webbrowser
from contextlib import suppress
from pathlib import Path
from threading import Thread

import click

from terravane.cli.terminal import say
from terravane.saves.finding import DEMO, locate


@click.command("app")
@click.argument("world", required=False)
@click.option("--no-open", is_flag=True, help="Only print the address.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=0,
    metavar="N",
    help="The port to listen on.  [default: any that is free]",
)
def command(world: str | None, no_open: bool, port: int) -> None:
    """Open the app in your browser, on this computer's worlds.

    Only this computer can reach it, and only at the address that is printed.

    \b
    terravane app
    terravane app My_World
    """
    from terravane.app.server import AppServer

    with AppServer(port, _first_world(world)) as server:
        say([server.address, "Terravane is running at that address. Press Ctrl+C to stop it."])
        if not no_open:
            # A browser in the terminal would not return until it is closed.
            Thread(target=webbrowser.open, args=[server.address], daemon=True).start()
        with suppress(KeyboardInterrupt):
            server.serve_forever()


def _first_world(typed: str | None) -> Path | str | None:
    if typed is None or typed == DEMO:
        return typed
    path, *others = locate(typed)
    if others:
        raise click.UsageError("Give one world at a time.")
    return path.absolute()
