"""The page, in real Chromium."""

import json
import os
import re
import shlex
import shutil
import signal
import socket
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.conftest import start

expect.set_options(timeout=30_000)

LAPTOP, PHONE = {"width": 1366, "height": 768}, {"width": 390, "height": 844}


@contextmanager
def served(*options):
    # Solara would otherwise take its address from HOST.
    with start("serve", "--json", *options, env=os.environ | {"HOST": "127.0.0.2"}) as server:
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
    with served("--port", 0, "--muddy", "1,3", "--seed", 1) as address:
        yield address


@contextmanager
def tab(browser, address, size=LAPTOP, may_disconnect=False):
    """Every tab must stay free of errors, and talk to its own server alone."""
    page, faults = browser.new_page(viewport=size), []
    server = re.match(r"http://([^/?]+)", address)[1]

    def screen(route):
        faults.append(route.request.url)
        route.abort()

    page.route(re.compile(f"^(?!http://{re.escape(server)}/)"), screen)
    page.on("websocket", lambda ws: server in ws.url or faults.append(ws.url))
    if not may_disconnect:
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error))
    page.goto(address)
    expect(page.locator(".stage")).to_be_visible()
    yield page
    page.close()
    assert faults == []


@pytest.fixture(scope="module")
def shared_tab(browser, url):
    with tab(browser, url) as page:
        yield page


@pytest.fixture
def page(shared_tab):
    """Loading the scripts is the slow part, so most tests start afresh in one tab."""
    go(shared_tab, "")
    return shared_tab


def go(page, address):
    page.evaluate(
        """(address) => {
            history.pushState(null, "", "/?" + address);
            dispatchEvent(new PopStateEvent("popstate"));
        }""",
        address,
    )
    settle(page)


def settle(page):
    expect(page.locator(".muddylab")).to_have_attribute("aria-busy", "false")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def at_round(page, round):
    expect(page.locator(".board")).to_have_attribute("data-round", str(round))


def step(page, *rounds):
    for round in rounds:
        press(page, "Step")
        at_round(page, round)


def type_in(page, control, text):
    page.locator(f"#{control}").fill(text)
    page.keyboard.press("Enter")
    settle(page)


def test_a_whole_game_fits_the_screen_and_replays(page, cli):
    step(page, 1, 2, 3)
    expect(page.locator("#status")).to_contain_text("Solved in 3 rounds")
    expect(page.locator(".timeline .now .said")).to_have_text(list("YNYNN"))
    for part in ".stage", "#step", ".timeline", "#inspector", ".worlds", ".ladder":
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    press(page, "Settings")
    replayed = cli(*shlex.split(page.locator("#command").inner_text())[1:], "--json").json
    with page.expect_download() as download:
        press(page, "Download transcript")
    assert json.loads(Path(download.value.path()).read_text()) == replayed


def test_pause_plays_no_further_round_and_the_pace_is_kept(page):
    go(page, "children=12&muddy=all&pace=4")
    press(page, "Play")
    at_round(page, 1)
    page.select_option("#pace", "0.25")
    expect(page.locator(".timeline tbody tr").nth(2)).to_be_attached()
    # Pressed between two rounds, from within the page, so that no step is already on its way.
    paused_in = page.evaluate(
        """async () => {
            const busy = () => document.querySelector("[aria-busy=true]");
            while (busy()) await new Promise(requestAnimationFrame);
            document.querySelector("#play").click();
            return document.querySelector(".board").dataset.round;
        }"""
    )
    page.wait_for_timeout(700)
    assert page.locator(".board").get_attribute("data-round") == paused_in

    press(page, "Play")
    press(page, "Deal again")
    settle(page)
    page.wait_for_timeout(700)
    assert page.locator(".board").get_attribute("data-round") == "0"
    expect(page.locator("#pace")).to_have_value("0.25")


def test_going_back_shows_one_moment_in_every_panel(page):
    page.select_option("#scene", "hasty")
    expect(page.locator(".face")).to_have_count(4)
    step(page, 1, 2)
    press(page, "Child 3 in round 1")
    expect(page.locator("#inspector h2")).to_have_text("Child 3 says unknown in round 1")
    expect(page.locator(".banner")).to_contain_text("Round 1")
    expect(page.locator(".world:not(.gone)")).to_have_count(15)
    press(page, "Back")
    at_round(page, 0)
    press(page, "First mistake")
    expect(page.locator("#inspector")).to_contain_text("Child 2 says yes in round 1")
    expect(page.locator("#inspector")).to_contain_text("It erred")
    expect(page.locator(".timeline tbody tr")).to_have_count(3)
    press(page, "Reset")
    expect(page.locator(".timeline tbody tr")).to_have_count(1)


def test_reload_and_the_browsers_back_return_to_the_game(page):
    step(page, 1)
    press(page, "Deal again")
    at_round(page, 0)
    step(page, 1)
    press(page, "Inspect Child 4")
    expect(page).to_have_url(re.compile("child=4"))
    before = page.locator(".board").inner_text()
    page.reload()
    expect(page.locator(".board")).to_have_text(before, use_inner_text=True)
    page.go_back()
    expect(page.locator("#muddy")).to_have_value("1,3")
    at_round(page, 1)
    page.go_forward()
    expect(page.locator(".board")).to_have_text(before, use_inner_text=True)


def test_a_tab_finds_its_game_again_when_the_server_is_restarted(browser):
    with ExitStack() as browsing:
        with served("--port", 0, "--mind", "rules") as address:
            page = browsing.enter_context(tab(browser, address, may_disconnect=True))
            step(page, 1)
            expect(page).to_have_url(re.compile("round=1"))
            before = page.locator(".board").inner_text()
            page.evaluate("window.notYetReloaded = true")
        with served("--port", address.rpartition(":")[2], "--mind", "exact", "--children", 3):
            page.wait_for_function("!window.notYetReloaded && document.querySelector('.board')")
            expect(page.locator(".board")).to_have_text(before, use_inner_text=True)
            step(page, 2)


def test_on_a_phone_faces_buttons_and_messages_are_visible_together(browser, url, page):
    with tab(browser, url, PHONE) as phone:
        step(phone, 1, 2, 3)
        for part in ".stage", "#step", "#play", "#back", "#status":
            expect(phone.locator(part)).to_be_in_viewport(ratio=1)
        assert phone.locator(".name text").first.bounding_box()["height"] >= 12
        assert phone.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
        type_in(phone, "children", "0")
        expect(phone.get_by_role("alert")).to_be_in_viewport(ratio=1)
    at_round(page, 0)  # Each tab has its own game.


def test_the_keyboard_is_enough(page):
    first_stop = "document.querySelector('.board :is(button, input, select, [tabindex])').id"
    assert page.evaluate(first_stop) == "step"
    page.locator("#child-2").focus()
    page.keyboard.press("Enter")
    expect(page.locator("#muddy")).to_have_value("1,2,3")
    expect(page.get_by_label("Child 2, muddy")).to_be_focused()
    for key in "ArrowRight", "PageDown", "ArrowRight", "ArrowLeft":
        page.keyboard.press(key)
    settle(page)
    at_round(page, 2)


def test_a_clicker_steps_wherever_the_focus_was_left(page):
    for round, control in enumerate(["scene", "muddy"], 1):
        page.locator(f"#{control}").focus()
        page.keyboard.press("PageDown")
        at_round(page, round)
    expect(page.locator("#muddy")).to_have_value("1,3")


def test_typing_is_never_lost_to_a_redraw(page):
    page.locator("#children").fill("8")
    page.keyboard.press("Tab")
    page.keyboard.type("2,4,5", delay=30)
    expect(page.locator(".face")).to_have_count(8)
    step(page, 1)
    expect(page).to_have_url(re.compile("children=8&muddy=2,4,5"))


def test_the_lessons_slider_shows_its_value_and_takes_every_key(page):
    page.select_option("#scene", "lessons")
    page.locator("#lessons").focus()
    for _ in range(5):
        page.keyboard.press("ArrowLeft")
    assert page.locator("output").inner_text() == "3"
    settle(page)
    expect(page.locator("#class")).to_contain_text("3 lessons")
    assert page.locator("#lessons").bounding_box()["width"] > 2 * 150


def test_a_refusal_loses_nothing_and_leads_to_the_control_that_mends_it(page):
    go(page, "children=3&turns=3,1,2&round=1")
    type_in(page, "muddy", "<img src=x>{{7*7}}")
    expect(page.get_by_role("alert")).to_contain_text("<img")
    press(page, "Undo")
    expect(page.locator("#muddy")).to_have_value(re.compile(r"^[\d,]+$"))
    type_in(page, "children", "4")
    at_round(page, 1)
    page.get_by_role("alert").get_by_role("button", name="Turns").click()
    expect(page.locator("#turns")).to_be_focused()
    type_in(page, "turns", "4,3,1,2")
    expect(page.locator(".face")).to_have_count(4)
    expect(page.get_by_role("alert")).to_have_count(0)


def test_in_a_large_class_any_child_can_be_inspected_and_the_timeline_stays_put(page):
    go(page, "children=200&muddy=all")
    press(page, "Inspect Child 150")
    expect(page.locator("#inspector h2")).to_have_text("Child 150 would now say unknown")
    go(page, "children=200&muddy=all&round=40")
    expect(page.locator(".timeline .now")).to_be_in_viewport()
    page.locator(".timeline").evaluate("list => list.scrollTop = 100")
    press(page, "Inspect Child 7")
    settle(page)
    assert page.locator(".timeline").evaluate("list => list.scrollTop") == 100


def test_it_listens_on_this_machine_alone_and_names_a_busy_port(url, cli):
    host, port = url.removeprefix("http://").split(":")
    assert host == "127.0.0.1"
    with socket.socket() as probe:
        assert probe.connect_ex(("127.0.0.2", int(port))) != 0
    run = cli("serve", "--port", port)
    assert run.status == 2
    assert "already in use" in run.err
