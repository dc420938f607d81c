"""Counts and lists of children as English sentences give them."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:  # The command line's --help uses this module, and must not wait for NumPy.
    from logic.answers import Array
    from logic.puzzle import Puzzle


def name_children(numbers: list[int], most: int = 6) -> str:
    """Children as a sentence names them: "child 2", "children 1, 3 and 4", "40 children"."""
    if len(numbers) < 2:
        return f"child {numbers[0]}" if numbers else "nobody"
    if len(numbers) > most:
        return f"{len(numbers):,} children"
    return f"children {listed([str(number) for number in numbers])}"


def counted(count: int, one: str, many: str = "") -> str:
    """A count with its noun: "1 round", "3 rounds"."""
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def name_agents(puzzle: "Puzzle", numbers: list[int], most: int = 6) -> str:
    """As `name_children`, but by their names if the puzzle gives them any."""
    if puzzle.names[0].isdigit() or not numbers:
        return name_children(numbers, most)
    if len(numbers) > most:
        return f"{len(numbers):,} agents"
    return listed([puzzle.names[number - 1] for number in numbers])


def listed(words: list[str], last: str = "and") -> str:
    """Words as a sentence lists them: "a", "a and b", "a, b and c"."""
    return f" {last} ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def sentence(words: str) -> str:
    """The words with a capital letter and a full stop."""
    return f"{words[0].upper()}{words[1:]}."


def world_in_words(puzzle: "Puzzle", world: "Array") -> str:
    """One world as `--world` takes it: "x=4, hat=red, coin=true"."""
    from logic.world_text import written_world

    return written_world(puzzle.describe(world))
