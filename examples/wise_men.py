"""The three wise men. At least one has a mark; they answer in turn, and the third is blind."""

from muddylab import play

game = play(3, muddy="all", sight="blind 3", turns=[1, 2, 3], seed=0)
for man in 1, 2, 3:
    print(f"Wise man {man}: {game.rounds[man - 1][man - 1]}. {game.reason(man, round=man)}")
