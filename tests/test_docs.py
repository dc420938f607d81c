"""The docs' commands and snippets, and the examples, run as written."""

import os
import re
import runpy
import shlex
import shutil
from pathlib import Path

import pytest

import muddylab
from environment.settings import SETTING_NAMES
from tests.conftest import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
RELEASED = sorted((ROOT / "tests/data/released-docs").glob("*.md"))
"""What the docs of earlier releases showed, which must go on working."""
# The ready-made studies run at a fraction of their size.
SMALLER = {
    "scale": "--children 3,5 --replicates 1",
    "trust": "--slips 0.1 --sizes 3 --games 1000 --listeners trusting,bayes",
    "claims": "--runs 2",
    "serve": "--port 0",
}


def cut_down(words):
    """A command that is quick, and needs no particular port to be free."""
    if "--port" in words:
        at = words.index("--port")
        words = words[:at] + words[at + 2 :]
    return words + SMALLER.get(words[0], "").split()


@pytest.mark.parametrize("page", PAGES + RELEASED, ids=lambda page: str(page.relative_to(ROOT)))
def test_a_page_runs_from_top_to_bottom(page, cli, monkeypatch):
    shutil.copytree(ROOT / "examples", "examples")
    # The page's own tests cover what happens once the server is running.
    monkeypatch.setattr("uvicorn.Config.load", lambda self: None)
    monkeypatch.setattr("uvicorn.Server.run", lambda self, sockets: None)
    monkeypatch.setattr(os, "environ", os.environ.copy())
    names = {}
    for language, block in re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(), re.M | re.S):
        if language == "python":
            exec(block, names)
        elif language == "toml":
            Path("plan.toml").write_text(block)
        elif language == "console" and block.count("\n") > 1:  # A lone line is a long study.
            typed, _, printed = block.partition("\n")
            run = cli(*shlex.split(typed)[2:])
            assert run.status == 0, run.err
            # Raw outputs may differ in their last digit on another kind of processor.
            shown = [re.sub(r"-?\d\.\d\d", "", text).split() for text in (run.out, printed)]
            assert shown[0] == shown[1] or page in RELEASED
        elif language == "sh":
            for words in (shlex.split(line, comments=True) for line in block.splitlines()):
                if words[:1] == ["muddylab"] and "--scheduler" not in words:
                    run = cli(*cut_down(words[1:]))
                    assert run.status == 0, (words, run.err)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, heading in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists(), file
        if heading:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.M)
            assert heading in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings], file


def test_every_setting_and_public_name_is_documented():
    settings = (ROOT / "docs/settings.md").read_text()
    python = (ROOT / "docs/python.md").read_text() + (ROOT / "docs/your-own-parts.md").read_text()
    assert [name for name in SETTING_NAMES if f"`{name}`" not in settings] == []
    assert [name for name in muddylab.__all__ if f"`{name}" not in python] == []
    assert all(getattr(muddylab, name) is not None for name in muddylab.__all__)


@pytest.mark.parametrize(
    ("example", "printed"),
    [
        ("wise_men", "Wise man 3: yes"),
        ("hats_in_a_line", "Child 4: yes"),
        ("your_own_child", "gambler"),
        ("delayed_channel", "Solved with the delay"),
    ],
)
def test_the_examples(example, printed, capsys):
    runpy.run_path(ROOT / f"examples/{example}.py", run_name="__main__")
    assert printed in capsys.readouterr().out
