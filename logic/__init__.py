"""The game itself: puzzles, views, minds and exact reasoning, all on plain arrays."""
