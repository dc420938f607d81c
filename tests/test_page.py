"""The page, in real Chromium."""

import json
import os
import shlex
import shutil
import signal
import socket
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.conftest import start

expect.set_options(timeout=30_000)


@contextmanager
def served(*options):
    # Solara would otherwise take its address from HOST.
    with start(
        "serve", "--port", 0, "--json", *options, env=os.environ | {"HOST": "127.0.0.2"}
    ) as server:
        try:
            yield json.loads(server.stdout.readline())["url"]
        finally:
            server.send_signal(signal.SIGINT)
            out, errors = server.communicate(timeout=30)
    assert (server.returncode, out) == (0, "")
    assert "Traceback" not in errors


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        stop = pytest.fail if os.environ.get("MUDDYLAB_REQUIRE_BROWSER") else pytest.skip
        stop("Chromium is not on PATH")
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update"]
        yield playwright.chromium.launch(executable_path=chromium, args=quiet)


@pytest.fixture(scope="module")
def url(browser):
    with served("--muddy", "1,3", "--seed", 1) as address:
        yield address


@pytest.fixture
def open_tab(browser):
    """Every tab must stay free of errors, and talk to its own server alone."""
    context, faults = browser.new_context(viewport={"width": 1280, "height": 720}), []

    def opened(address):
        def screen(route):
            if route.request.url.startswith(address):
                return route.continue_()
            faults.append(route.request.url)
            return route.abort()

        page = context.new_page()
        page.route("**/*", screen)
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error))
        page.on(
            "websocket", lambda ws: address.removeprefix("http") in ws.url or faults.append(ws.url)
        )
        page.goto(address)
        expect(page.locator(".stage")).to_be_visible()
        return page

    yield opened
    context.close()
    assert faults == []


@pytest.fixture
def page(open_tab, url):
    return open_tab(url)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def step(page, *rounds):
    for round in rounds:
        press(page, "Step")
        expect(page.locator(f'[data-round="{round}"]')).to_be_visible()


def downloaded(page):
    with page.expect_download() as download:
        page.get_by_text("Download transcript").click()
    return json.loads(Path(download.value.path()).read_text())


def use(page, control, value):
    """Give a control any value at all, and wait for the answer."""
    uses = int(page.locator("[data-uses]").get_attribute("data-uses"))
    page.locator(f"#{control}").evaluate(
        """(field, value) => {
            if (field.tagName === "SELECT") field.add(new Option(value, value));
            else field.type = "text";
            field.value = value;
            field.dispatchEvent(new Event("change", {bubbles: true}));
        }""",
        value,
    )
    expect(page.locator(f'[data-uses="{uses + 1}"]')).to_be_attached()


def test_a_whole_game_fits_the_screen_and_replays(page, cli):
    step(page, 1)
    assert len(downloaded(page)["rounds"]) == 1
    step(page, 2, 3)
    expect(page.locator("#status")).to_contain_text("Solved in 3 rounds")
    expect(page.locator(".timeline tbody tr").last.locator(".said")).to_have_text(list("YNYNN"))
    expect(page.locator(".timeline")).to_contain_text("All know that at least 2 are muddy")
    expect(page.locator(".world.stands")).to_have_count(1)
    for part in "#command", "#curve", "#listener":
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    replayed = cli(*shlex.split(page.locator("#command").inner_text())[1:], "--json").json
    assert downloaded(page) == replayed


def test_play_pause_and_reset(page):
    use(page, "children", "12")
    use(page, "muddy", "all")
    press(page, "▶")
    expect(page.locator(".timeline tbody tr").nth(1)).to_be_attached()
    press(page, "❚❚")
    expect(page.get_by_role("button", name="Step")).to_be_enabled()
    expect(page.locator("#status")).not_to_contain_text("Solved")
    use(page, "muddy", "2")
    press(page, "▶")
    expect(page.locator("#status")).to_contain_text("Solved in 2 rounds")
    press(page, "Reset")
    expect(page.locator('[data-round="0"]')).to_be_visible()
    step(page, 1, 2)
    use(page, "muddy", "1,2")  # A new game can be stepped although the last one had ended.
    step(page, 1)


def test_a_click_changes_the_mud_and_later_looks_inside(page):
    page.locator("#child-4").click()
    expect(page.locator("#muddy")).to_have_value("1,3,4")
    step(page, 1)
    page.locator("#child-2").click()
    inspector = page.locator("#inspector")
    expect(inspector).to_contain_text("Child 2 says unknown in round 1")
    expect(inspector).to_contain_text("mud on children 1, 3 and 4")
    expect(inspector).to_contain_text("Exact answer: unknown")
    expect(inspector.locator(".node")).to_have_count(13)
    expect(page.locator("#muddy")).to_have_value("1,3,4")


def test_the_keyboard_is_enough(page):
    page.locator("#child-2").focus()
    page.keyboard.press("Enter")
    expect(page.locator("#muddy")).to_have_value("1,2,3")
    expect(page.get_by_label("Child 2, muddy")).to_be_focused()
    page.locator("#children").fill("7")
    page.keyboard.press("Enter")
    expect(page.locator(".face")).to_have_count(7)
    expect(page.locator("#children")).to_be_focused()


def test_typing_is_never_lost_to_a_redraw(page):
    page.locator("#children").fill("8")
    page.keyboard.press("Tab")
    page.keyboard.type("2,4,5", delay=30)
    expect(page.locator(".face")).to_have_count(8)
    press(page, "Step")
    expect(page.locator('[data-round="1"]')).to_be_visible()
    expect(page.locator("#command")).to_contain_text("--muddy 2,4,5")


def test_reset_while_playing_goes_back_to_the_start(page):
    use(page, "muddy", "all")
    press(page, "▶")
    expect(page.locator('[data-round="1"]')).to_be_visible()
    press(page, "Reset")
    page.wait_for_timeout(1200)  # Two beats of the play loop.
    expect(page.locator('[data-round="0"]')).to_be_visible()
    step(page, 1)


def test_few_lessons_make_the_class_fail(page):
    page.locator("#lessons").fill("2")
    expect(page.locator("#curve")).to_contain_text("this class: 2 (random)")
    press(page, "▶")
    expect(page.locator("#status")).to_contain_text("Not solved")
    expect(page.locator(".said.mistake")).to_have_count(1)


def test_other_puzzles_minds_and_sizes(page):
    page.select_option("#sight", "line")
    expect(page.locator('[data-uses="1"]')).to_be_attached()
    expect(page.locator(".sight")).to_have_count(10)
    use(page, "sight", "full")
    use(page, "mind", "exact")
    expect(page.locator("#inspector")).to_contain_text("no network")
    use(page, "children", "200")
    expect(page.locator(".face")).to_have_count(200)
    step(page, 1, 2, 3)
    expect(page.locator("#status")).to_contain_text("Solved")


def test_a_bad_value_in_any_control_is_named_and_loses_nothing(page):
    step(page, 1)
    controls = [field.get_attribute("id") for field in page.locator("[data-control]").all()]
    assert len(controls) == 13
    attempts = [(control, "<img src=x>{{7*7}}") for control in controls]
    for control, value in [*attempts, ("children", "201"), ("muddy", "none"), ("lessons", "0")]:
        before = page.locator(f"#{control}").input_value()
        use(page, control, value)
        expect(page.get_by_role("alert")).to_contain_text(
            "<img" if "<" in value else ("must be", "false")[control == "muddy"]
        )
        expect(page.locator(f"#{control}")).to_have_value(before)
        expect(page.locator('[data-round="1"]')).to_be_visible()


def test_two_tabs_do_not_disturb_each_other(open_tab, url):
    first, second = open_tab(url), open_tab(url)
    step(first, 1, 2)
    use(second, "children", "3")
    step(second, 1)
    step(first, 3)
    expect(first.locator(".face")).to_have_count(5)
    expect(second.locator('[data-round="1"]')).to_be_visible()


def test_it_listens_on_this_machine_alone_and_names_a_busy_port(url, cli):
    host, port = url.removeprefix("http://").split(":")
    assert host == "127.0.0.1"
    with socket.socket() as probe:
        assert probe.connect_ex(("127.0.0.2", int(port))) != 0
    run = cli("serve", "--port", port)
    assert run.status == 2
    assert "already in use" in run.err
