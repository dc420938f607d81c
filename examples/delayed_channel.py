"""A channel of your own: every answer arrives one round late."""

from muddylab import NOT_HEARD, Channel, play, run_batch, summarise, sweep


class Delay(Channel):
    def deliver(self, view, said):
        if said.rounds == 1:
            return NOT_HEARD
        return said.until(said.rounds - 1).answers


print(*play(4, muddy=[1, 2], channel=Delay(), seed=0).verdict())
print(f"Solved with the delay: {run_batch(4, channel=Delay(), games='all', seed=0).solved:.0%}")

table = sweep({"channel": [Channel(), Delay()], "muddy_count": [1, 2], "games": 100, "seed": 0})
print(summarise(table)[["channel", "muddy_count", "solved", "knew"]])
