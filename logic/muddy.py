"""The muddy children."""

from logic.puzzle import Puzzle


class MuddyChildren(Puzzle):
    """The puzzle in which each child is asked about its own forehead."""
