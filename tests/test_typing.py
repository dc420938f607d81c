"""Numbers and options as people type them."""

import io
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from logic.errors import BadInput, fraction, whole
from logic.numbering import parse_fractions, parse_numbers
from muddylab.cli import main


@given(st.integers(0, 10**18))
def test_a_whole_number_in_any_usual_spelling(number):
    for typed in number, f" {number} ", f"{number:,}", f"{number:_}", f"{number}e0":
        assert whole("n", typed, 0, 10**18) == number


@pytest.mark.parametrize(
    "typed",
    ["1,5", "1,50", "0,500", "1.000", "1.5", "1e-1", "5%", "", "9" * 5000, "1e999", True, 2.5, [1]],
    ids=lambda typed: str(typed)[:8],
)
def test_what_is_not_plainly_a_whole_number_is_refused(typed):
    with pytest.raises(BadInput, match=r"^games must be .{,90}$"):
        whole("games", typed, 0, 10**9)


def test_a_number_too_long_to_print_is_refused_in_words():
    with pytest.raises(BadInput, match="that large"):
        whole("games", 10**5000, 0, 10)


def test_shares():
    assert [fraction("p", typed) for typed in ("7%", "0.1 %", ".5", 1)] == [0.07, 0.001, 0.5, 1]
    assert parse_fractions("1 %, 0.2", "p") == [0.01, 0.2]
    for typed in "5", "101%", "0,05", "nan", float("nan"), None:
        with pytest.raises(BadInput, match="from 0 to 1"):
            fraction("p", typed)


def test_lists():
    assert parse_numbers("1..3; 7 \N{EN DASH} 5", "n") == [1, 2, 3, 7, 6, 5]
    with pytest.raises(BadInput, match="cannot read '000'"):
        parse_numbers("30,1,000", "n")


def test_options_take_those_spellings(cli):
    plain, typed = (
        cli("batch", "--mind", "rules", "--json", *words.split()).json
        for words in ("--games 1000 --slip 0.05 --seed 2000", "--games 1e3 --slip 5% --seed 2,000")
    )
    assert plain == typed
    assert cli("batch", "--games", "1,5").status == 2


def test_a_repeated_option_is_refused(cli):
    run = cli("play", "--children", 3, "--children=4")
    assert (run.status, run.err) == (2, "Error: --children is given 2 times. Give it once.\n")


def test_a_name_that_the_terminal_cannot_show(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "cp1252"))
    monkeypatch.setattr(sys, "argv", ["muddylab", "train", "--out", "Łódź.json"])
    with pytest.raises(SystemExit) as stop:
        main()
    assert stop.value.code == 0
    assert b"\\u0141\xf3d\\u017a.json" in sys.stdout.buffer.getvalue()


@pytest.mark.parametrize("name", ["train", "curve", "batch", "scale", "emergence", "claims"])
def test_a_read_only_folder_is_noticed_before_the_work(name, cli, monkeypatch):
    def refuse(path):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(Path, "touch", refuse)  # File modes would not stop an administrator.
    monkeypatch.setattr("learners.networks.Networks.fit", None)
    run = cli(name, "--out", "locked/out.csv")
    assert run.status == 2
    assert "Cannot write in the folder locked" in run.err
