"""A stock SolaraViz page over the same classroom, with one matplotlib figure of the children."""

import os
import socket

import numpy as np
import solara
import uvicorn
from matplotlib.figure import Figure
from mesa.visualization import SolaraViz
from mesa.visualization.utils import update_counter

from muddylab import Classroom
from muddylab.web.site import site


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


if __name__ == "__main__":
    # The same server as ours, so that only the pages differ and the assets stay read-only.
    with socket.create_server(("127.0.0.1", 0)) as listening:
        config = uvicorn.Config(site("127.0.0.1", "benchmarks.stock_page"), log_level="warning")
        print(f"http://127.0.0.1:{listening.getsockname()[1]}", flush=True)
        uvicorn.Server(config).run([listening])
