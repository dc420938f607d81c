"""The web application: the few of Solara's routes that the page needs, behind the gate.

Solara's own application is not used. Its asset route deletes any folder that a request names and
fetches any file that it lacks, and other routes report on the machine or serve the user's files.
"""

import os
import warnings
from typing import Any

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.routing import Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles

from muddylab.web.gate import Gate

_EXTENSIONS = ("jupyter-vue", "jupyter-vuetify")


def site(host: str, page: str = "muddylab.web.page") -> Starlette:
    """The application for a server that listens on `host`. `page` names a Solara module."""
    _configure_solara(page)
    from solara.server import server, settings
    from solara.server import starlette as stock

    installed = {name: server.nbextension_root(f"{name}/extension") for name in _EXTENSIONS}
    # Solara would load every notebook extension that the user has into the page.
    server.get_nbextension_names = lambda: [f"{name}/extension" for name in _EXTENSIONS]
    routes = [
        Route("/", stock.root),
        Route("/jupyter/api/kernels/{id}", stock.kernels),
        WebSocketRoute("/jupyter/api/kernels/{kernel_id}/{name}", stock.kernel_connection),
        Route("/_solara/api/close/{kernel_id}", stock.close, methods=["POST"]),
        _files("/_solara/cdn", settings.assets.proxy_cache_dir),
        *[_files(f"/jupyter/nbextensions/{name}", folder) for name, folder in installed.items()],
        _files("/static/assets", server.solara_static.parent / "assets"),
        _files("/static", server.solara_static),
    ]
    middleware = [Middleware(Gate, host=host), *stock.middleware]
    return Starlette(routes=routes, middleware=middleware, lifespan=stock.lifespan)


def _files(path: str, folder: Any) -> Mount:
    # Some installers link a package's files into place rather than copy them.
    return Mount(path, StaticFiles(directory=folder, follow_symlink=True))


def _configure_solara(page: str) -> None:
    os.environ["SOLARA_APP"] = page
    # Solara warns about embedding, which this page does not use.
    warnings.filterwarnings("ignore", "Cookies with samesite", UserWarning)

    import solara.settings
    from solara.server import settings

    solara.settings.assets.proxy = True  # The page then asks this server for its scripts.
    settings.telemetry.mixpanel_enable = False
    settings.main.mode = "production"
    # Left unset, this is taken from a header of the first request, and sent to every visitor.
    settings.main.root_path = ""
    settings.kernel.cull_timeout = "30m"
    settings.theme.show_banner = False
    settings.theme.force_refresh = True  # The address holds the game, so a reload loses nothing.
    settings.theme.loader = "plain"
    settings.theme.title = "muddylab"
