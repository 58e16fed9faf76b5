"""Starts the studio, and serves it until it is stopped."""

import asyncio
import secrets
import socket
import threading
import webbrowser
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from urllib.parse import quote

from fab._base.errors import InputError
from fab._studio.autosave import AlreadyRunning, Autosave
from fab._studio.engine import Engine

_ADDRESS = "127.0.0.1"


def serve(
    home: Path, job: str | None, port: int, *, open_browser: bool, announce: Callable[[str, bool], None]
) -> None:
    """Run the studio in the folder `home` until it is told to quit, or Ctrl-C. `job` names a file there to
    open, and a `port` of 0 is any free one.

    `announce` gets the page's address, and whether that is of a studio which was already running in that
    folder. Then this returns at once, since two studios would each hide the other's work.
    """
    if not Path(__file__).with_name("page").joinpath("studio.js").is_file():
        raise InputError(
            "the studio's page was not built when dicefab was installed, which needs Node.js and the "
            "network. Install dicefab again while online. Every other command works without it."
        )

    def hand_over(address: str, was_running: bool = False) -> None:
        announce(address, was_running)
        if open_browser:
            threading.Thread(target=webbrowser.open, args=(address,), daemon=not was_running).start()

    try:
        autosave = Autosave(home)
    except AlreadyRunning as running:
        return hand_over(f"{running.address}&open={quote(job)}" if job else running.address, was_running=True)
    # The engine warms up while the rest loads.
    with (
        closing(autosave),
        _listen(port) as listener,
        closing(Engine()) as engine,
        suppress(KeyboardInterrupt),
    ):
        asyncio.run(_run(home, job, autosave, engine, listener, hand_over))


async def _run(
    home: Path,
    job: str | None,
    autosave: Autosave,
    engine: Engine,
    listener: socket.socket,
    hand_over: Callable[[str], None],
) -> None:
    """Open the given job or archive, or else the last job or the starter set. Then serve the page."""
    import uvicorn

    from fab._studio.actions import open_example, open_file
    from fab._studio.catalogue import STARTER
    from fab._studio.endpoints import application
    from fab._studio.guard import Guard
    from fab._studio.studio import Studio
    from fab._studio.workspace import Workspace

    with closing(Studio(Workspace(home, autosave), engine)) as studio:
        if job:
            await open_file(studio, job)
        elif not studio.workspace.has_open_job:
            open_example(studio, STARTER)
        if autosave.unread:
            moved = ", ".join(map(str, autosave.unread))
            studio.remarks[studio.open_job.id] = (
                f"Some earlier work could not be read. It is kept as {moved}."
            )
        host, token = f"{_ADDRESS}:{listener.getsockname()[1]}", secrets.token_urlsafe(24)
        config = uvicorn.Config(
            Guard(application(studio), host, token),
            log_config=None,
            log_level="critical",
            lifespan="off",
            ws="none",
            server_header=False,
            proxy_headers=False,
            timeout_graceful_shutdown=1,
        )
        autosave.publish(address := f"http://{host}/?token={token}")
        hand_over(address)
        if die_ids := studio.open_job.stored.history.current.die_ids:
            studio.build_ahead(die_ids[-1])  # the page asks for the last die first
        server = uvicorn.Server(config)
        serving = asyncio.create_task(server.serve([listener]))
        await asyncio.wait(
            [serving, asyncio.create_task(studio.quitting.wait())], return_when="FIRST_COMPLETED"
        )
        server.should_exit = True
        await serving


def _listen(port: int) -> socket.socket:
    """Return a socket that listens on this computer alone, or refuse a port that cannot be used."""
    try:
        listener = socket.create_server((_ADDRESS, port))
    except OSError as error:
        raise InputError(
            f"port {port} cannot be used ({error.strerror}). Leave out <<port>>, and a free one is found."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or a small answer waits 40 ms
    return listener
