"""How many lessons and hidden units each example's game needs: the table in `docs/puzzles.md`.

Run it with `python -m benchmarks.example_lessons`.
"""

from statistics import median

from benchmarks.timing import markdown
from environment.puzzle_files import EXAMPLES
from muddylab import NotVerified, train

SEEDS = range(10)
SIZES = 1, 2, 3, 6, 12


def verified_with(puzzle, hidden, seed):
    try:
        return train(puzzle=puzzle, hidden=hidden, seed=seed).verified
    except NotVerified:
        return False


def row(name, puzzle):
    classes = [train(puzzle=puzzle, seed=seed) for seed in SEEDS]
    syllabi = classes[0].mapping.syllabi(classes[0].puzzle)
    situations = max(len(syllabus.everything().inputs) for syllabus in syllabi)
    lessons, hidden = (
        median(max(trained.summary()[key]) for trained in classes) for key in ("lessons", "hidden")
    )
    fixed = (sum(verified_with(puzzle, size, seed) for seed in SEEDS) for size in SIZES)
    cells = [name, *(f"{value:g}" for value in (situations, lessons, hidden, *fixed))]
    print(" | ".join(cells), flush=True)
    return cells


def main():
    texts = {name: path.read_text() for name, path in EXAMPLES.items()}
    games = {f"`{name}`": text for name, text in texts.items() if "is asked" in text}
    # The diners' game with no parity to work out, but equally many situations.
    shown = "everyone sees (payer = A) xor (payer = B) xor (payer = C)\neveryone is asked"
    diners = texts["dining-cryptographers"].replace("everyone is asked", shown)
    games["The diners, also shown the parity"] = diners
    for bound in 6, 40:
        numbers = texts["consecutive-numbers-game"].replace("..20", f"..{bound}")
        games[f"Consecutive numbers up to {bound}"] = numbers
    headings = ["Game", "Situations", "Lessons", "Units", *map(str, SIZES)]
    print(markdown(headings, [row(name, text) for name, text in games.items()]))


if __name__ == "__main__":
    main()
