"""A new mind and a new temperament, used in a game and in a sweep."""

import numpy as np

from muddylab import MINDS, TEMPERAMENTS, Mind, Temperament, play, summarise, sweep


class Gambler(Mind):
    """Waits two rounds for a claim, and then bets that it is muddy."""

    def output(self, view, memory):
        return np.where(memory.claim, 0.0, np.where(view.round > 2, 1.0, 0.5))


class Shy(Temperament):
    """Keeps what it knows to itself half of the time."""

    def output(self, view, memory):
        return np.where(view.draw("shy") < 0.5, 0.5, self.mind.output(view, memory))


print(*play(4, muddy=[1, 2, 3], mind=Gambler(), seed=0).verdict())
print(*play(4, muddy=[1, 2], temperament={2: Shy}, seed=0).verdict())

MINDS["gambler"], TEMPERAMENTS["shy"] = Gambler, Shy  # Now plans can name them too.
table = sweep({"mind": ["rules", "gambler"], "temperament": ["none", "1=shy"], "seed": 0})
print(summarise(table)[["mind", "temperament", "solved"]])
