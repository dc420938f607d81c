"""A figure for every table, in the format that a paper needs."""

from pathlib import Path

import pandas as pd
import pytest
from sklearn.tree import DecisionTreeRegressor

from muddylab import BadInput, batch, curve, plot, summarise, sweep
from muddylab.plots.names import LONGEST, short_names


def test_a_batchs_figure_draws_its_rows():
    rows = batch(4, games=300, mind="rules", slip=0.1, seed=0)
    solved = plot(rows).axes[0].lines[0]
    assert solved.get_ydata().tolist() == rows.groupby("muddy_count").solved.mean().tolist()


def test_a_sweeps_figure_has_short_names_even_from_a_file(tmp_path):
    trees = [DecisionTreeRegressor(max_depth=depth, splitter="random") for depth in (1, 9)]
    plan = {"learner": trees, "lessons": [5, 9], "children": 3, "replicates": 1, "games": 5}
    runs = sweep(plan, workers=1, out=tmp_path / "runs.csv")
    for table in runs, summarise(runs), pd.read_csv(tmp_path / "runs.csv"):
        figure = plot(table, "error")
        assert [text.get_text() for text in figure.legends[0].texts] == [
            "DecisionTreeRegressor(max_depth=1)",
            "DecisionTreeRegressor(max_depth=9)",
        ]
        assert figure.axes[0].lines[0].get_ydata().tolist() == runs.error[:2].tolist()
    with pytest.raises(BadInput, match="Did you mean 'error'"):
        plot(runs, "eror")


def test_long_names_stay_short_and_distinct():
    names = short_names(["a" * 50 + middle + "b" * 50 for middle in "xy"]).values()
    assert len(set(names)) == 2
    assert max(map(len, names)) <= LONGEST + 3


def test_formats(cli):
    small = "curve", "--lessons", 3, "--runs", 5
    assert cli(*small, "--out", "curve.pdf").status == 0
    assert [path.name for path in Path().iterdir()] == ["curve.pdf"]
    assert Path("curve.pdf").read_bytes().startswith(b"%PDF")
    assert "already exists" in cli(*small, "--out", "curve.pdf").err
    assert "not a .svg file" in cli(*small, "--out", "other.pdf", "--format", "svg").err
    assert cli(*small, "--out", "out", "--format", "SVG").status == 0
    assert ">lessons<" in Path("out/curve.svg").read_text()
    assert cli(*small, "--out", "out", "--format", "pdf", "--force").status == 0
    assert {path.name for path in Path("out").iterdir()} == {"curve.csv", "curve.pdf", "run.json"}


def test_a_figure_shows_in_a_notebook_and_other_tables_are_refused():
    assert plot(curve(lessons=2, runs=5))._repr_png_().startswith(b"\x89PNG")
    with pytest.raises(BadInput, match="experiment's table"):
        plot(pd.DataFrame({"mine": [1]}))
