"""What the page's server refuses.

The server here is given a scratch folder for its assets, and a mock on this machine as its only
way out. A broken guard can then neither harm the installed files nor reach the internet.
"""

import json
import os
import signal
import threading
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import pytest
from starlette.datastructures import Headers

from muddylab.web.gate import Gate
from tests.conftest import start

SCRIPT = "/_solara/cdn/scratch@1.0/dist/script.js"
SOCKET = "/jupyter/api/kernels/one/channels?session_id=one"
UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "bXVkZHkgY2hpbGRyZW4hIQ==",
}


@pytest.fixture(scope="module")
def upstream():
    asked = []

    class Recorder(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

        do_POST = do_CONNECT = do_GET

    with HTTPServer(("127.0.0.1", 0), Recorder) as mock:
        threading.Thread(target=mock.serve_forever, daemon=True).start()
        yield SimpleNamespace(url=f"http://127.0.0.1:{mock.server_port}/", asked=asked)
        mock.shutdown()


@pytest.fixture(scope="module")
def server(tmp_path_factory, upstream):
    home = tmp_path_factory.mktemp("server")
    for name in "cdn/scratch@1.0/dist/script.js", "private.txt", "jupyter/nbextensions/mine.txt":
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text("scratch")
    env = {name: value for name, value in os.environ.items() if "proxy" not in name.lower()} | {
        "SOLARA_ASSETS_PROXY_CACHE_DIR": str(home / "cdn"),
        "SOLARA_ASSETS_CDN": upstream.url,
        "JUPYTER_PATH": str(home / "jupyter"),
        "http_proxy": upstream.url,
        "https_proxy": upstream.url,
    }
    with start("serve", "--port", 0, "--json", "--mind", "rules", env=env) as process:
        try:
            address = json.loads(process.stdout.readline())["url"].removeprefix("http://")

            def ask(path, headers=None, method="GET"):
                connection = HTTPConnection(address, timeout=30)
                connection.request(method, path, headers=headers or {})
                with connection.getresponse() as reply:
                    reply.text = reply.read().decode()
                connection.close()
                return reply

            assert ask(SCRIPT).text == "scratch", "The server is not using the scratch assets."
            yield SimpleNamespace(ask=ask, address=address, home=home)
        finally:
            process.send_signal(signal.SIGINT)
            errors = process.communicate(timeout=30)[1]
    assert "Traceback" not in errors
    assert upstream.asked == []


def test_no_request_changes_or_fetches_a_file(server, upstream):
    before = sorted(server.home.rglob("*"))
    for path in "scratch@1.0/", "scratch@1.0/dist", "scratch@1.0/missing.js", "missing", "":
        assert server.ask(f"/_solara/cdn/{path}").status == 404
    for method in "PUT", "POST", "DELETE":
        assert server.ask(SCRIPT, method=method).status == 405
    assert sorted(server.home.rglob("*")) == before
    assert upstream.asked == []


@pytest.mark.parametrize(
    "path",
    [
        "/_solara/cdn/../private.txt",
        "/_solara/cdn/%2e%2e/private.txt",
        "/jupyter/nbextensions/mine.txt",
        "/resourcez?verbose",
    ],
)
def test_nothing_else_about_the_machine_is_served(server, path):
    assert server.ask(path).status == 404


def test_one_visitor_cannot_choose_where_the_others_get_their_scripts(server):
    server.ask("/", {"X-Script-Name": "//elsewhere.invalid"})
    page = server.ask("/")
    assert 'src="/_solara/cdn/' in page.text
    assert "elsewhere" not in page.text
    assert page.getheader("Content-Security-Policy").startswith("default-src 'self'")


@pytest.mark.parametrize(("path", "extra", "welcome"), [("/", {}, 200), (SOCKET, UPGRADE, 101)])
def test_a_foreign_origin_or_host_is_refused(server, path, extra, welcome):
    assert server.ask(path, extra | {"Origin": f"http://{server.address}"}).status == welcome
    for foreign in (
        {"Origin": "http://elsewhere.invalid"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Host": "elsewhere.invalid"},
        {"Host": "elsewhere.invalid", "Origin": "http://elsewhere.invalid"},
    ):
        assert server.ask(path, extra | foreign).status == 403


@pytest.mark.parametrize(
    ("listens_on", "host", "admitted"),
    [
        ("127.0.0.1", "localhost:9000", True),
        ("::1", "[::1]:8765", True),
        ("127.0.0.1", "192.0.2.7:8765", False),
        ("127.0.0.1", "localhost.elsewhere.invalid", False),
        ("127.0.0.1", "[", False),
        ("0.0.0.0", "192.0.2.7:8765", True),
        ("0.0.0.0", "elsewhere.invalid:8765", False),
        ("Lectern.invalid", "lectern.invalid:8765", True),
    ],
)
def test_which_hosts_are_its_own(listens_on, host, admitted):
    assert Gate(None, listens_on).admits(Headers({"host": host})) == admitted
