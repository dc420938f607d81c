"""The paper's rule-input mapping functions: from a view and a memory to a network's inputs."""

from learners.mappings.base import MAPPINGS, PLAYED_UP_TO, Mapping, columns
from learners.mappings.bounds import BoundsMapping, announced_bounds
from learners.mappings.counting import CountMapping, PaperMapping
from learners.mappings.history import HistoryMapping
from learners.mappings.memory import MemoryMapping
from logic.puzzle import Puzzle

__all__ = [
    "MAPPINGS",
    "BoundsMapping",
    "CountMapping",
    "HistoryMapping",
    "Mapping",
    "MemoryMapping",
    "PaperMapping",
    "columns",
    "default_mapping",
]

PAPER_DEFAULT_UP_TO = 10

MAPPINGS.update(
    paper=PaperMapping,
    count=CountMapping,
    bounds=BoundsMapping,
    history=HistoryMapping,
    memory=MemoryMapping,
)


def default_mapping(puzzle: Puzzle) -> Mapping:
    if not puzzle.classic:
        if puzzle.children > PLAYED_UP_TO and announced_bounds(puzzle):
            return BoundsMapping()
        return HistoryMapping()
    return PaperMapping() if puzzle.children <= PAPER_DEFAULT_UP_TO else CountMapping()
