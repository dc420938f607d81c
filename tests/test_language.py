"""Reading formulas and puzzle files: how they are read, what is refused, and the limits."""

import re
from math import comb, gcd, lcm

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from environment.puzzle_files import EXAMPLES
from logic.errors import BadInput
from logic.file_puzzle import FilePuzzle
from logic.formulas.arithmetic import calculate
from logic.formulas.parser import parse_formula
from logic.knowledge import Knowledge
from logic.muddy import MuddyChildren
from muddylab import ask, play, solve
from tests.test_reasoners import FORMULAS, muddy_formulas

HEAD = "agents Ann, Ben\nx, y in 0..3\nhat in red, white\n"


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("a -> b -> c <-> d <-> e", "(a -> (b -> c)) <-> (d <-> e)"),
        ("a | b xor c & ~d", "(a or b) xor (c and not d)"),
        ("Ann knows that x > 3 and y > 3", "(Ann knows that x > 3) and y > 3"),
        ("not Ann KNOW(x,y+z)", "not (Ann knows (x, y + z))"),
        ("Ann knows x + y", "Ann knows (x + y)"),
        ("after (a) b and c", "(after (a) b) and c"),
        ("{A,B} jointly knows whether a", "{A, B} jointly know whether a"),
        (
            "K1K2p1 ∧ ¬K₃ (a \u2228 b) → c",
            "((1 knows that 2 knows that p1) and not (3 knows that (a or b))) -> c",
        ),
        ("Everybody knows that no one knows(x,y)", "everyone knows that nobody knows (x, y)"),
        ("k1 and k2 = 3", "k1 and k2 = 3"),
        ("1 - 2 - -3 * 4 % 5 == MAX(a, 2)", "1 - 2 - (-3 * 4) % 5 = max(a, 2)"),
        ("1 < x <= 5  # both", "1 < x and x <= 5"),
        ("At  Least two | at_most_3 | EXACTLY 0", "at least 2 or at most 3 or exactly 0"),
        ("android or order or notes or atleastone", "android or order or notes or atleastone"),
    ],
)
def test_how_formulas_are_read(typed, read):
    assert str(parse_formula(typed)) == read


@given(muddy_formulas(3) | FORMULAS)
def test_a_printed_formula_reads_back_the_same(text):
    formula = parse_formula(text)
    assert parse_formula(str(formula)) == formula


@pytest.mark.parametrize(
    ("lines", "place", "cause"),
    [
        ("announce hta = red", "4, column 10", "unknown name 'hta'. Did you mean 'hat'?"),
        ("Anne sees x", "4, column 1", "unknown agent 'Anne'. Did you mean 'Ann'?"),
        ("given sqrt(x) = 1", "4, column 7", "Unknown function 'sqrt'"),
        ("given x + y", "4, column 9", "x + y is a number, where true or false is needed"),
        ("given (x = 1) + 1 = 2", "4, column 10", "write count(...)"),
        ("given hat < white", "4, column 7", "hat is a name, where a number is needed"),
        ("given hat = 1", "4, column 13", "1 is a number, where a name is needed"),
        ("given x // y = 1", "4, column 9", "division by zero"),
        ("Ann sees x % (y - 1)", "4, column 12", "division by zero"),
        ("given x * 1000000000 * 1000000000 > 0", "4, column 9", "overflow"),
        ("given x = 99999999999999999999", "4, column 11", "overflow"),
        ("given x > 1\n\n  given x < 1", "6, column 3", "leaves no world"),
        ("announce Ann knows x", "4, column 1", "leaves no world"),
        ("anounce x = 1", "4, column 9", "Did you mean 'announce'"),
        ("announce Ann know's x", "4, column 18", 'unexpected "\'"'),
        ("announce Ann knows x > 1", "4, column 20", '"knows that" or "knows whether"'),
        ("check Ann knows Ben knows x", "4, column 21", '"knows that" or "knows whether"'),
        ("check Ann does not know x", "4, column 11", 'write "not Ann knows x"'),
        ("given (x = 1", "4, column 13", "ends too soon; expected ')'"),
        ("given x / 2 = 1", "4, column 9", "Write //"),
        ("given at least 1", "4, column 7", "count(...)"),
        ("end in 1..2", "4, column 5", "'end' cannot be the name of a variable"),
        ("z, after in 1..2", "4, column 4", "a word of the language"),
        ("X in 1..2", "4, column 1", "x is already a variable. Letter case does not matter"),
        ("z in 5..1", "4, column 6", "range is empty"),
        ("z in 1, red", "4, column 9", "this is a name, but the first is a number"),
        ("(a, b) in (1, 2), (3)", "4, column 20", "expected 2 values, not 1"),
        ("someone sees x", "4, column 1", "name the agents"),
        ("check nobody commonly knows x", "4, column 7", "name the agents"),
        ("repeat 2\ncheck true", "4, column 1", "no end"),
        ("end", "4, column 1", "no repeat"),
        ("repeat 2\nz in 1..2\nend", "5, column 1", "can be repeated"),
        ("Ann is asked x\nannounce x = 1", "5, column 1", "questions come after the story"),
        ("Ann is asked x\neveryone is asked y", "5, column 1", "Ann already has a question"),
        ("Ann is asked x\nturns Ann, Ben", "5, column 1", "Ben has a turn but no question"),
        ("given __import__('os')", "4, column 18", "unexpected"),
        ("given " + "not " * 200 + "true", "4, column", "nests at most 100 deep"),
        ("repeat 999\nrepeat 999\ncheck true\nend\nend", "4, column 1", "at most 10,000 lines"),
        ("z in 1..999999999999", "4, column 6", "at most 2,000,000 values"),
        ("a, b in 1..9999", "4, column 4", "more than 2,097,152 worlds"),
        ("a, b in 1..60000\ngiven a = b", "4, column 4", "limit of 4,000,000,000 steps"),
    ],
    ids=lambda value: value[:30],
)
def test_errors_give_line_column_and_cause(lines, place, cause):
    with pytest.raises(BadInput, match=f"^mine.puzzle, line {place}.*{re.escape(cause)}"):
        FilePuzzle(HEAD + lines, "mine.puzzle")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("# nothing\n", "no variables"),
        ("x in 1..2\ncheck everyone knows x", "no agents yet"),
        ("#" * 200_001, "limit is 200,000 characters"),
    ],
    ids=["empty", "no agents", "long"],
)
def test_files_that_are_no_puzzle(text, cause):
    with pytest.raises(BadInput, match=cause):
        FilePuzzle(text)


@pytest.mark.parametrize("guarded", ["y != 0 and x // y = 3", "not (y = 0 or x // y != 3)"])
@pytest.mark.parametrize("coins", [1, 20])
def test_a_guard_prevents_division_by_zero(guarded, coins):
    names = ", ".join(f"c{n}" for n in range(coins))
    text = f"{HEAD}{names} in true, false\ngiven {guarded}\ncheck y > 0 -> x % y = 0"
    solution = solve(text)
    assert (solution.worlds, solution.checks) == (2 * 2**coins, [True])
    with pytest.raises(BadInput, match="division by zero"):
        solve(text + "\ncheck x // (y - 1) = 0")


@given(st.sampled_from(["+", "-", "*", "//", "%", "lcm", "gcd"]), st.data())
def test_arithmetic_is_exact_or_says_that_it_failed(operator, data):
    sizes = st.sampled_from([9, 2 * 10**9, 10**18]).flatmap(lambda n: st.integers(-n, n))
    pairs = data.draw(st.lists(st.tuples(sizes, sizes), min_size=1, max_size=8))
    result, failed, _ = calculate(operator, *np.array(pairs).T)
    for row, (a, b) in enumerate(pairs):
        exact = {"+": a + b, "-": a - b, "*": a * b, "lcm": lcm(a, b), "gcd": gcd(a, b)}
        exact |= {"//": a // b, "%": a % b} if b else {}
        fails = operator not in exact or abs(exact[operator]) > 10**18
        assert fails == (failed is not None and failed[row])
        assert fails or result[row] == exact[operator]


def test_long_chains_and_many_brackets_are_not_deep():
    everyone = " & ".join(f"p{child}" for child in range(1, 201))
    assert Knowledge(MuddyChildren(200)).count("(" * 5000 + everyone + ")" * 5000) == 1
    assert ask("K1 K2 " * 49 + "p3", 3, "all").holds


def test_a_late_declaration_and_a_repeat_are_counted_line_by_line():
    solution = solve(
        """agents A
        x in 1..9
        A sees x > 4
        repeat 2
            announce x < 9 - count(A knows that x < 9)
        end
        repeat 0
            given false
        end
        coin in heads, tails"""
    )
    assert [(line.line, line.worlds) for line in solution.lines] == [
        (2, 9),
        (3, 9),
        (5, 8),
        (5, 7),
        (10, 14),
    ]
    assert Knowledge.in_story(solution.puzzle, 3).worlds().ravel().tolist() == list(range(1, 9))


def test_many_cryptographers_dine_over_decision_diagrams():
    n = 30
    diners = [f"D{i}" for i in range(n)]
    lines = [f"agents {', '.join(diners)}", f"payer in agency, {', '.join(diners)}"]
    lines.append(f"{', '.join(f'c{i}' for i in range(n))} in true, false")
    lines += [f"D{i} sees payer = D{i}, c{i}, c{(i + 1) % n}" for i in range(n)]
    lines += [f"everyone sees c{i} xor c{(i + 1) % n} xor payer = D{i}" for i in range(n)]
    lines += [
        "check everyone knows whether payer = agency",
        "check payer = D3 -> not D7 knows payer",
    ]
    solution = solve("\n".join([*lines, "check D7 knows payer"]))
    assert (solution.worlds, solution.checks) == (31 * 2**30, [True, True, False])


WORDS = re.findall(
    r"\S+",
    """agents Ann , x in .. given announce check sees is asked turns repeat end knows that whether
    after everyone someone nobody commonly jointly not and or xor <-> -> = < + - * // % ( ) { }
    true count abs lcm at least K1 p1 muddy 0 1 2 999999999999999999 #""",
)


@settings(max_examples=300)
@given(st.sampled_from(["logicians-in-a-bar", "cheryls-birthday", "eight-stamps-game"]), st.data())
def test_a_mangled_file_is_solved_or_refused_with_its_place(name, data):
    words = re.findall(r"\w+|\.\.|\S|\n", re.sub("#.*", "", EXAMPLES[name].read_text()).strip())
    for _ in range(data.draw(st.integers(1, 3))):
        at = data.draw(st.integers(0, len(words) - 1))
        some = st.sampled_from([*WORDS, *words]) | st.text(max_size=2)
        words[at : at + data.draw(st.integers(0, 2))] = data.draw(st.lists(some, max_size=3))
    try:
        worlds, error = FilePuzzle(" ".join(words)).count_deals(), ""
    except BadInput as refusal:
        worlds, error = 0, str(refusal)
    assert worlds or re.match(r"puzzle, line \d+, column \d+: \S", error)


@settings(max_examples=300)
@given(st.lists(st.sampled_from(WORDS), max_size=7).map(" ".join) | st.text(max_size=12))
def test_any_text_is_a_formula_or_is_refused_with_its_place(text):
    try:
        worlds, error = ask(text, 2, "all").worlds, ""
    except BadInput as refusal:
        worlds, error = 0, str(refusal)
    assert worlds == 3 or re.match(r"formula, line \d+, column \d+: \S", error)


def test_digits_that_are_too_many_to_list_go_to_decision_diagrams():
    solution = solve("a, b, c, d, e, f, g, h in 0..9\ngiven a + b + c + d + e + f + g + h = 9")
    assert solution.worlds == len(solution.puzzle.every_deal()) == comb(16, 7)
    assert all(sum(one.values()) == 9 for one in solution.solutions)


def test_diagrams_past_their_limit_are_refused(monkeypatch):
    monkeypatch.setattr("logic.worlds.bits.MAX_NODES", 2000)
    with pytest.raises(BadInput, match="decision diagrams pass the limit"):
        play(40, hearing="ring", mind="exact", seed=0)
