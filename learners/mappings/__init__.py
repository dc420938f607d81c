"""The paper's rule-input mapping functions: from a view and a memory to a network's inputs."""

from learners.mappings.base import MAPPINGS, Mapping, columns
from learners.mappings.counting import CountMapping, PaperMapping
from learners.mappings.history import HistoryMapping
from learners.mappings.memory import MemoryMapping
from logic.puzzle import Puzzle

__all__ = [
    "MAPPINGS",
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
    paper=PaperMapping, count=CountMapping, history=HistoryMapping, memory=MemoryMapping
)


def default_mapping(puzzle: Puzzle) -> Mapping:
    if not puzzle.classic:
        return HistoryMapping()
    return PaperMapping() if puzzle.children <= PAPER_DEFAULT_UP_TO else CountMapping()
