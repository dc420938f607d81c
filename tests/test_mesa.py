"""The classroom as a Mesa user would use it."""

import runpy

import mesa
import numpy as np
import pytest
import solara

from muddylab import Classroom
from tests.conftest import ROOT, finished


def test_each_game_of_a_lineup_has_its_own_streams():
    lineup = Classroom(3, mind="rules", rng=0).lineup

    def draws(room):
        return room.rng.random(), room.random.random(), room.agents.random.random()

    each = [draws(Classroom(lineup=lineup, game=game)) for game in (1, 2, 2)]
    assert each[1] == each[2]
    assert len({*each[0], *each[1]}) == 6
    room = Classroom(lineup=lineup)
    room.next_game()
    assert draws(room) == each[1]


def test_rng_takes_a_generator():
    first, second = (finished(Classroom(rng=np.random.default_rng(5), slip=0.2)) for _ in range(2))
    assert first.summary() == second.summary()
    shared = np.random.default_rng(5)
    assert Classroom(rng=shared).lineup.seed != Classroom(rng=shared).lineup.seed


def test_a_father_can_join():
    class Father(mesa.Agent):
        asked = heard = 0

        def step(self):
            self.asked += 1

        def hear(self, said):
            self.heard = said.claims

    room = Classroom(3, [1, 2], rng=0)
    father = Father(room)
    assert finished(room).textbook
    assert (father.unique_id, father.asked, father.heard) == (4, 3, 2)
    assert len(room.datacollector.get_agent_vars_dataframe().xs(3, level="Step")) == 4


@pytest.mark.filterwarnings("ignore:The .iterations. keyword:DeprecationWarning")
@pytest.mark.parametrize("period", [-1, 1])
def test_batch_run_rows_agree_with_themselves(period):
    rows = mesa.batch_run(
        Classroom,
        {"children": [3, 4], "muddy": ["all", "1,2"], "mind": "rules"},
        data_collection_period=period,
        display_progress=False,
    )
    steps = {}
    for row in rows:
        steps.setdefault((row["RunId"], row["Step"]), []).append(row)
    assert len({run for run, _ in steps}) == 4
    for (_, step), alike in steps.items():
        answers, row = [row["answer"] for row in alike], alike[0]
        assert [row[word] for word in ("yes", "no", "unknown")] == [
            answers.count(word) for word in ("yes", "no", "unknown")
        ]
        assert row["round"] == step
        assert row["solved"] is (None if "unknown" in answers else True)


@pytest.mark.filterwarnings("ignore::UserWarning:solara", "ignore::DeprecationWarning:ipyvue")
@pytest.mark.filterwarnings("ignore:.*removed in Mesa 4:FutureWarning")
def test_the_stock_page_draws_a_classroom():
    page = runpy.run_path(str(ROOT / "examples/stock_page.py"))["page"]
    _, context = solara.render(page, handle_error=False)
    try:
        assert len(context.find(solara.widgets.GridLayout).widget.items) == 2
    finally:
        context.close()
