"""The exact reasoners, against each other and against the definitions."""

import pickle
from functools import cache
from itertools import islice

import numpy as np
import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st

from logic.answers import NO, NOT_HEARD, UNKNOWN, YES
from logic.errors import BadInput
from logic.exact import reasoner
from logic.exact.branching import Branching
from logic.exact.counts import Counts
from logic.exact.listing import Listing
from logic.exact.reasoner import verdict_of
from logic.file_puzzle import FilePuzzle
from logic.formulas.statements import Announce, Sees
from logic.inbox import Inbox
from logic.muddy import MuddyChildren
from logic.telling import tell
from logic.transcript import Transcript
from logic.view import View
from tests.definition import Model, formulas, muddy_formulas, others, rounds_by_definition

COUNTS = ["none", "at least 1", "at least 1", "at least 2", "at most 2", "muddy % 3 != 1"]
muddy_formulas, others = cache(muddy_formulas), cache(others)


@st.composite
def muddy_puzzles(draw, most=4):
    n = draw(st.integers(1, most))
    announced = draw(st.sampled_from(COUNTS) | st.lists(muddy_formulas(n, 2), max_size=2))
    turns = draw(st.none() | st.permutations(range(1, n + 1)))
    try:
        puzzle = MuddyChildren(n, draw(others(n)), announced, turns, draw(others(n)))
    except BadInput:
        reject()
    return puzzle, Model.of_muddy(puzzle)


FORMULAS = formulas(["c", "x < y"], ["x", "y"], ["A", "B", "C"], 2)
VALUES = st.sampled_from(["x", "y", "c", "x + y", "x, c", "y % 2", "max(x, y)"]) | FORMULAS


@st.composite
def file_puzzles(draw):
    lines = [
        "agents A, B, C",
        "x in 0..2",
        "(y, c) in (0, true), (1, false), (2, true), (2, false)",
    ]
    for who in draw(st.lists(st.sampled_from(["A", "B", "C", "{A, B}", ""]), max_size=5)):
        lines.append(f"{who} sees {draw(VALUES)}" if who else f"announce {draw(FORMULAS)}")
    asked = draw(st.lists(st.sampled_from("ABC"), min_size=1, unique=True))
    lines += [f"{who} is asked {draw(VALUES)}" for who in asked]
    if draw(st.booleans()):
        lines.append(f"turns {', '.join(asked + asked[: draw(st.integers(0, 1))])}")
    try:
        puzzle = FilePuzzle("\n".join(lines), hears=draw(others(3)))
    except BadInput as error:
        if "leaves no world" not in str(error):
            raise
        reject()
    worlds = [(x, *rest) for x in range(3) for rest in [(0, 1), (1, 0), (2, 1), (2, 0)]]
    model = Model(worlds, [dict.fromkeys(worlds, ())] * 3)
    for line, left, _ in puzzle.told.lines:
        if isinstance(line, Announce):
            model = model.announce(line.formula)
            assert left == len(model.worlds)
        elif isinstance(line, Sees):
            shown = {w: tuple(model.value(f, w) for f in line.shown) for w in model.worlds}
            records = [
                {w: (record[w], shown[w] if seat in line.who.seats else ()) for w in shown}
                for seat, record in enumerate(model.records)
            ]
            model = Model(shown, records)
    return puzzle, model


def reasoners(puzzle):
    story = puzzle.told.story
    yield Listing(puzzle, tell(story, diagrams=False))
    yield Branching(puzzle, tell(story, diagrams=True))
    if puzzle.symmetric:
        yield Counts(puzzle)


def opening_views(puzzle, worlds):
    seats = np.arange(puzzle.children)
    heard = Transcript.empty(len(worlds), 1, puzzle.children)
    return View(
        puzzle, seats, puzzle.observe(worlds, seats), np.zeros((len(worlds), len(seats))), heard
    )


@settings(max_examples=120)
@given(muddy_puzzles() | file_puzzles())
def test_games_and_doubts_follow_the_definition_whoever_hears_whom(case):
    puzzle, model = case
    worlds = np.array(model.worlds)
    assert sorted(puzzle.every_deal().tolist()) == sorted(worlds.tolist())
    engines = list(reasoners(puzzle))
    games = engines[0].textbook(worlds)
    for other in engines[1:]:
        assert all(map(np.array_equal, games, other.textbook(worlds)))
    view = opening_views(puzzle, worlds)
    # The definition goes on past the end, to show that nobody would have come to know later.
    defined = rounds_by_definition(puzzle, model, puzzle.told.story.questions)
    for round, (said, _) in enumerate(islice(defined, games.rounds.max() + puzzle.cycle + 1), 1):
        answers = np.array(list(said.values()), np.int8)
        assert (games.until(round).answers == answers).all()
        speakers = puzzle.speakers(round)
        for engine in engines:
            assert (verdict_of(*engine.possible(view)) == answers)[:, speakers].all()
        if puzzle.hears is None:
            view = view.hearing(view.heard.after(answers[:, None]))
        else:
            arrived = np.where(puzzle.hearing, answers[:, None], NOT_HEARD)
            view = view.hearing(Inbox.following(view.heard, arrived))
    assert (games.since.max(axis=1) <= games.rounds).all()


@settings(max_examples=120)
@given(muddy_puzzles() | file_puzzles(), st.integers(0, 999), st.booleans())
def test_reasoners_agree_on_any_view_however_wrong_or_incomplete(case, seed, gaps):
    puzzle, rng = case[0], np.random.default_rng(seed)
    engines, worlds = list(reasoners(puzzle)), puzzle.deal(seed, np.arange(3))
    games, view = engines[0].textbook(worlds), opening_views(puzzle, worlds)
    misread = (rng.random(view.observed.shape) < 0.1) & puzzle.shown
    view = view.seeing(view.observed ^ misread)
    for round in range(1, 4):
        said = games.until(round).answers[:, None]
        slips = (rng.random(said.shape) < 0.1) & puzzle.speakers(round)
        said = np.where(slips, rng.choice([NO, UNKNOWN, YES], said.shape), said)
        if gaps or puzzle.hears:
            reaches = puzzle.hearing & (rng.random((3, *puzzle.hearing.shape)) < 0.7)
            view = view.hearing(Inbox.following(view.heard, np.where(reaches, said, NOT_HEARD)))
        else:
            view = view.hearing(view.heard.after(said))
        seat = int(rng.choice(np.flatnonzero(puzzle.asked)))
        heard = view.heard.take(0).take(0 if view.heard.complete else seat)
        one = View(puzzle, seat, view.observed[0, seat], 0, heard)
        kept = sorted(engines[0].imagined(one).tolist())
        true = sum(puzzle.truths(np.array(world))[seat] for world in kept)
        for engine in engines:
            assert np.array_equal(engine.possible(view), engines[0].possible(view))
            assert np.array_equal(engine.possible(one), np.array(engine.possible(view))[:, 0, seat])
            assert sorted(engine.imagined(one).tolist()) == kept
            assert (engine.count_imagined(one), engine.count_true(one)) == (len(kept), true)
            assert len(engine.imagined(one, 1)) == min(1, len(kept))
            assert bool(kept) == any(engine.possible(one))


@given(muddy_puzzles())
def test_with_full_hearing_a_game_ends_once_a_cycle_rules_out_no_world(case):
    puzzle = case[0]
    puzzle = MuddyChildren(puzzle.children, puzzle.sees, puzzle.announcements, puzzle.turns)
    left, world, idle = case[1].worlds, case[1].worlds[-1], 0
    for round, (said, _) in enumerate(
        rounds_by_definition(puzzle, case[1], puzzle.story.questions), 1
    ):
        still = [w for w in left if said[w] == said[world]]
        idle, left = (idle + 1 if still == left else 0), still
        if UNKNOWN not in said[world] or idle == puzzle.cycle:
            assert reasoner(puzzle).textbook(np.array(world)).rounds == round
            return


def line(children):
    return tuple(tuple(range(child + 1, children + 1)) for child in range(1, children + 1))


def test_hats_in_a_line_of_a_hundred():
    # Told the parity, each works out its own hat from the hats in front and the answers behind.
    puzzle = MuddyChildren(100, line(100), "muddy % 2 = 0", range(1, 101))
    mud = puzzle.deal(0, np.array([1]))[0]
    game = reasoner(puzzle).textbook(mud)
    assert game.since.tolist() == list(range(1, 101))
    assert ((game.answers == YES) == mud).all()


def test_a_middling_class_plays_alike_before_and_after_its_worlds_are_listed():
    sees = tuple(
        tuple(o for o in range(1, 14) if o != c and (c, o) != (2, 1)) for c in range(1, 14)
    )
    puzzle = MuddyChildren(13, sees)
    exact, deals = reasoner(puzzle), puzzle.every_deal()[::-1]
    few = exact.textbook(deals[:5])
    assert not exact.lists
    games = exact.textbook(deals)
    assert exact.lists
    assert all((a == b[:5]).all() for a, b in zip(few, games, strict=True))
    view = opening_views(puzzle, deals).hearing(games.until(5).take(np.s_[:, None]))
    assert (verdict_of(*exact.possible(view)) == games.until(6).answers).all()


@pytest.mark.parametrize("children", [4, 14])
def test_deals_are_uniform_when_an_announcement_names_children(children):
    puzzle = MuddyChildren(children, announcements=["p1 or p2", "muddy <= 2 and (p3 -> p1)"])
    deals, times = np.unique(puzzle.deal(0, np.arange(50_000)), axis=0, return_counts=True)
    assert sorted(deals.tolist()) == sorted(puzzle.every_deal().tolist())
    assert len(deals) == puzzle.count_deals() == 2 * children - 2
    assert np.abs(times / times.mean() - 1).max() < 0.1
    assert (puzzle.deal(0, np.arange(50), muddy_count=1).sum(axis=1) == 1).all()
    with pytest.raises(BadInput, match="is false with muddy 2,3"):
        puzzle.mud("2,3")


@pytest.mark.parametrize(
    "said", ["At  least one", "at_least_1", "muddy > 0", "p1 | p2 | p3", ["true", "not exactly 0"]]
)
def test_puzzles_are_compared_by_meaning(said):
    puzzle = MuddyChildren(3, announcements=said)
    assert puzzle.classic
    assert {puzzle, pickle.loads(pickle.dumps(puzzle))} == {MuddyChildren(3)}
    assert MuddyChildren(3, announcements=puzzle.announcement).announcements == puzzle.announcements
    assert puzzle != MuddyChildren(3, announcements="p1 | p2")
    assert puzzle != MuddyChildren(3, hears=((2,), (1, 3), (1, 2)))
