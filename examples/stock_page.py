"""The classroom in Mesa's own page. Run it with: solara run examples/stock_page.py"""

from mesa.visualization import SolaraViz, make_plot_component, make_space_component
from mesa.visualization.components import AgentPortrayalStyle

from muddylab import Classroom

COLOURS = {"yes": "tab:brown", "no": "tab:blue", "unknown": "tab:gray"}


def portray(child):
    return AgentPortrayalStyle(color=COLOURS[child.answer], size=600)


page = SolaraViz(
    Classroom(),
    components=[make_space_component(portray), make_plot_component(COLOURS)],
    model_params={"children": {"type": "SliderInt", "value": 5, "min": 1, "max": 30}},
)
