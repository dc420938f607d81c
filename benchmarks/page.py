"""From a click on Step to the painted redraw, in Chromium."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from statistics import median

from playwright.sync_api import sync_playwright

from benchmarks.timing import Ratio

_CLICK = """async ([name, selector, attribute]) => {
    const state = () => document.querySelector(selector)?.getAttribute(attribute);
    const buttons = [...document.querySelectorAll("button")];
    const button = buttons.find(one => one.textContent.trim() === name);
    const before = state(), began = performance.now();
    button.click();
    while (state() === before) await new Promise(requestAnimationFrame);
    await new Promise(done => setTimeout(done));  // After that frame has been painted.
    return (performance.now() - began) / 1000;
}"""
_OURS, _STOCK = (".board", "data-round"), ("img.widget-image", "src")


@contextmanager
def _running(*words, **env):
    with subprocess.Popen(
        [sys.executable, "-m", *map(str, words)],
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | env,
    ) as server:
        try:
            yield server
        finally:
            server.terminate()


def _steps(browser, url, watched, children):
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.goto(url)
    page.wait_for_selector(watched[0])
    times = []
    while len(times) < 24:
        for _ in range(min(children - 1, 24)):
            page.wait_for_timeout(150)
            times.append(page.evaluate(_CLICK, ["Step", *watched]))
        page.evaluate(_CLICK, ["Reset", *watched])
    page.close()
    return median(times)


def _our_steps(browser, children):
    with _running(
        "muddylab", "serve", "--port", 0, "--json", "--children", children, "--muddy", "all"
    ) as server:
        return _steps(browser, json.loads(server.stdout.readline())["url"], _OURS, children)


def _stock_steps(browser, children):
    with _running("benchmarks.stock_page", CHILDREN=str(children)) as server:
        return _steps(browser, server.stdout.readline().decode().strip(), _STOCK, children)


def redraws():
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)
        for children in 5, 30, 200:
            theirs, ours = _stock_steps(browser, children), _our_steps(browser, children)
            baseline = "SolaraViz with one matplotlib figure"
            yield Ratio(
                f"A step on the page, {children} children",
                baseline,
                theirs,
                ours,
                2,
                "median of 24",
            )
