"""`grade.py mark [ASSIGNMENT]`"""

import contextlib
import threading
import webbrowser
from pathlib import Path

import click

from ...course.workspace import Workspace
from ..common import notify, output_option


@click.command("mark")
@click.argument("assignment", required=False)
@output_option
@click.option("--port", type=click.IntRange(0, 65535), default=8642, show_default=True, help="0 takes a free one.")
@click.option("--no-browser", is_flag=True, help="Only print the link.")
@click.option("--marker", "names", metavar="NAME", multiple=True, help="Give this marker a link of their own.")
@click.option("--new-links", is_flag=True, help="Replace every link, so that the old ones stop working.")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--url", help="The address at which a proxy serves the app.")
def command(
    assignment: str | None,
    output: Path,
    port: int,
    no_browser: bool,
    names: tuple[str, ...],
    new_links: bool,
    host: str,
    url: str | None,
) -> None:
    """Mark by hand, in the browser, what `class` has stored."""
    from ...marking.desk import Desk  # `--help` imports every command, and has no need of Flask
    from ...marking.server import Server

    server = Server(Desk(Workspace(notify), output, assignment), host, port, url)
    links = server.links(names, new_links)
    click.echo("\n".join(f"{name}: {link}" for name, link in links.items()))
    if not server.is_local:
        notify("Other machines can reach the app, and nothing is encrypted. Prefer an SSH tunnel, or a proxy with TLS.")
    notify("Each link is its marker's password. Ctrl-C stops the app.")
    if not no_browser:
        threading.Thread(target=webbrowser.open, args=[next(iter(links.values()))], daemon=True).start()
    with contextlib.closing(server.desk.pictures):
        server.run()
