"""Listeners among classmates who differ in how often they slip."""

import numpy as np
import pytest

from learners.listeners import LISTENERS
from learners.listeners.fuzzy_network import FuzzyNetwork
from logic.answers import NOT_HEARD, UNKNOWN, YES
from logic.bayes import BayesMind
from logic.inbox import Inbox
from logic.muddy import MuddyChildren
from logic.view import look
from muddylab import BadInput, plot, trust


def test_records_help_only_where_classmates_differ():
    names = "bayes,average,wary,forgetful"
    table = trust(unreliable=1, listeners=names, games=50_000, seed=0, workers=1)
    table["cost"] = table.wrong + table.unknown / 4
    alike, unlike = (rows.set_index("listener").cost for _, rows in table.groupby("unreliable"))
    assert np.ptp(alike) < 0.001
    assert unlike.forgetful == pytest.approx(unlike.average, abs=0.001)
    assert unlike.wary == pytest.approx(unlike.bayes, abs=0.002)
    assert unlike.wary < unlike.forgetful - 0.003
    assert "1 of 4 classmates" in plot(table).axes[3].get_title()


def test_the_average_bayesian_is_told_the_classmates_mean():
    mind = LISTENERS["average"](MuddyChildren(3), [], [0.9, 0.1, 0.3], 0)
    assert mind.slips == pytest.approx([0.2] * 3)
    assert mind.cautious


def test_too_many_unreliable_classmates_are_refused():
    with pytest.raises(BadInput, match="unreliable must be from 1 to 2"):
        trust(3, unreliable=3)


def test_a_crisp_network_survives_the_trip_through_a_fuzzy_one():
    rng = np.random.default_rng(0)
    layers = tuple(rng.normal(size=size) for size in ((3, 5), 5, (5, 1), 1))
    for back, layer in zip(FuzzyNetwork.around(layers, 0).centres(), layers, strict=True):
        assert back == pytest.approx(layer)


def test_bayes_learns_nothing_from_a_gap_or_from_an_answer_it_cannot_date():
    mind = BayesMind((0.1, 0.1))
    view = look(MuddyChildren(2), np.array([False, True]), np.array([0]), 0, 1).take(0)
    memory = mind.start(view)
    for arrived in [NOT_HEARD, NOT_HEARD], [UNKNOWN, YES]:
        view = view.hearing(Inbox.following(view.heard, np.array(arrived)))
        memory = mind.remember(view, memory)
        assert memory.muddy == 0.5
