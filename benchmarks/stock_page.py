"""A stock SolaraViz page over the same classroom, with one matplotlib figure of the children."""

import os

import numpy as np
import solara
from matplotlib.figure import Figure
from mesa.visualization import SolaraViz
from mesa.visualization.utils import update_counter

from muddylab import Classroom


class Room(Classroom):
    def __init__(self):
        super().__init__(int(os.environ["CHILDREN"]), "all", rng=0, collect=False)


@solara.component
def Children(room):
    update_counter.get()
    figure = Figure()
    axes = figure.subplots()
    turns = np.linspace(0, 2 * np.pi, len(room.children), endpoint=False)
    colours = [{"yes": "brown", "no": "blue", "unknown": "grey"}[c.answer] for c in room.children]
    axes.scatter(np.cos(turns), np.sin(turns), s=400, c=colours)
    axes.set_title(f"Round {room.round}")
    solara.FigureMatplotlib(figure, format="png")


@solara.component
def Page():
    SolaraViz(solara.use_memo(Room, []), components=[Children])
