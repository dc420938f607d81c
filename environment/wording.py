"""Counts and lists of children as English sentences give them."""


def name_children(numbers: list[int], most: int = 6) -> str:
    """Children as a sentence names them: "child 2", "children 1, 3 and 4", "40 children"."""
    if len(numbers) < 2:
        return f"child {numbers[0]}" if numbers else "nobody"
    if len(numbers) > most:
        return f"{len(numbers):,} children"
    return f"children {', '.join(map(str, numbers[:-1]))} and {numbers[-1]}"


def counted(count: int, one: str, many: str = "") -> str:
    """A count with its noun: "1 round", "3 rounds"."""
    return f"{count:,} {one if count == 1 else many or one + 's'}"
