"""A user's mapping may give any inputs and change at any time, and verified must still be true."""

import numpy as np
import pytest

from learners.mappings import BoundsMapping, CountMapping, MemoryMapping, PaperMapping
from muddylab import MAPPINGS, BadInput, Mapping, columns, load_class, run_batch, train


class Scaled(Mapping):
    def __init__(self, times=1):
        self.times = times

    def inputs(self, view, memory):
        return columns(view, view.seen * self.times, memory.at_least, memory.claim)


class Noisy(Mapping):
    fits_every_size = True

    def inputs(self, view, memory):
        return columns(view, view.seen + 0.9 * view.draw("noise"), memory.at_least, memory.claim)


def plays_by_the_textbook(trained):
    return run_batch(trained=trained, games=200, seed=0).textbook == 1


def test_a_mapping_that_was_changed_is_taught_and_verified_as_it_is_now():
    mapping = Scaled()
    before = train(4, mapping=mapping, seed=0)
    assert before.verified
    mapping.times = 5
    after = train(4, mapping=mapping, seed=0)
    assert (before.verified, plays_by_the_textbook(before)) == (False, False)
    assert (after.verified, plays_by_the_textbook(after)) == (True, True)


@pytest.mark.parametrize("children", [4, 20])
def test_a_mapping_may_read_something_outside_itself(children):
    outside = {"times": 1}

    class Reading(Mapping):
        fits_every_size = True

        def inputs(self, view, memory):
            return columns(view, view.seen * outside["times"], memory.at_least, memory.claim)

    for outside["times"] in 1, 5:
        trained = train(children, mapping=Reading(), seed=0)
        assert (trained.verified, plays_by_the_textbook(trained)) == (True, True)


@pytest.mark.parametrize(
    ("kind", "children"),
    [(CountMapping, 5), (CountMapping, 50), (PaperMapping, 5), (BoundsMapping, 5)],
)
def test_a_subclass_of_a_built_in_mapping_is_taught_its_own_inputs(kind, children):
    class Doubled(kind):
        def inputs(self, view, memory):
            return 2 * super().inputs(view, memory)

    trained = train(children, mapping=Doubled(), seed=0)
    assert (trained.verified, plays_by_the_textbook(trained)) == (True, True)


def test_a_subclass_that_has_too_many_deals_to_play_is_refused():
    class Mine(PaperMapping):
        pass

    with pytest.raises(BadInput, match="at most 14"):
        train(15, mapping=Mine(), seed=0)


def test_a_subclass_of_the_memory_mapping_is_not_called_verified():
    class Blank(MemoryMapping):
        def inputs(self, view, memory):
            return super().inputs(view, 0 * memory)

    trained = train(4, mapping=Blank(), seed=0)
    assert (trained.verified, plays_by_the_textbook(trained)) == (False, False)


def test_inputs_that_depend_on_chance_are_never_verified():
    trained = train(3, mapping=Noisy(), seed=0)
    assert (trained.verified, plays_by_the_textbook(trained)) == (False, False)
    assert "its inputs depend on chance" in trained.describe()
    with pytest.raises(BadInput, match="on chance"):
        train(20, mapping=Noisy(), seed=0)


def test_inputs_that_are_not_a_table_get_a_clear_error():
    class Listed(Mapping):
        def inputs(self, view, memory):
            return [view.seen, memory.at_least, memory.claim]

    with pytest.raises(BadInput, match=r"columns\(view"):
        train(3, mapping=Listed(), seed=0)


def test_a_class_is_saved_only_if_its_mapping_will_come_back_the_same(tmp_path, monkeypatch):
    monkeypatch.setitem(MAPPINGS, "scaled", Scaled)
    saved = train(4, mapping=Scaled(), seed=0, out=tmp_path / "plain.json")
    loaded = load_class(tmp_path / "plain.json")
    assert loaded.verified
    assert np.array_equal(loaded.learners.first, saved.learners.first)
    with pytest.raises(BadInput, match="made with no arguments"):
        train(4, mapping=Scaled(5), seed=0, out=tmp_path / "scaled.json")
    assert not (tmp_path / "scaled.json").exists()
