"""Hats in a line. Each sees only those in front, and they answer in turn from the back."""

from muddylab import play

game = play(4, muddy=[3, 4], sight="line", turns=[1, 2, 3, 4], announce="at least 1", seed=0)
for child in 1, 2, 3, 4:
    print(f"Child {child}: {game.rounds[child - 1][child - 1]}. {game.reason(child, round=child)}")
print(*game.verdict())
