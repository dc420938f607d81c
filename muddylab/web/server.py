"""Serving the page, to this machine alone unless told otherwise."""

import os
import socket
import webbrowser
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from typing import Any

from logic.errors import BadInput, whole
from logic.numbering import Numbers
from muddylab.web.opening import Opening

_OPENING: list[Opening] = []


def require_web_extra() -> None:
    if find_spec("solara") is None:
        raise BadInput('The page needs the web extra. In the checkout, run: pip install ".[web]"')


def opening() -> Opening:
    """What the running server was started with."""
    return _OPENING[-1]


def serve(
    children: int | None = None,
    muddy: Numbers | None = None,
    *,
    seed: int | None = None,
    game: int = 1,
    host: str = "127.0.0.1",
    port: int = 8765,
    browser: bool = False,
    ready: Callable[[str, int], None] = lambda url, seed: print(f"The classroom is at {url}"),
    **settings: Any,
) -> None:
    """Serve the page until interrupted. `ready` is given its address and the seed.

    It takes `play`'s settings. Port 0 means any free port.
    """
    require_web_extra()
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listening = socket.create_server((host, whole("port", port, 0, 65535)), family=family)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error
        raise BadInput(
            f"Cannot listen on {host}, port {port}: {cause}. Try another --port."
        ) from None
    with listening:
        _OPENING.append(Opening(children=children, muddy=muddy, seed=seed, game=game, **settings))

        import uvicorn

        from muddylab.web.site import site

        config = uvicorn.Config(
            partial(site, host),
            factory=True,
            log_level="warning",
            timeout_graceful_shutdown=2,
            proxy_headers=False,
        )
        config.load()
        url = f"http://{f'[{host}]' if ':' in host else host}:{listening.getsockname()[1]}"
        ready(url, opening().seed)
        if browser:
            webbrowser.open(url)
        uvicorn.Server(config).run([listening])
