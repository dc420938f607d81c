"""The learning curve of the class on show, with its own number of lessons marked."""

from functools import lru_cache

import numpy as np

from environment.lineup import Lineup
from learners.mappings import Mapping
from logic.puzzle import Puzzle
from muddylab.experiments.curve import curve
from muddylab.web.markup import Markup, join, tag

MOST_LESSONS = 150
_LEFT, _RIGHT, _TOP, _BOTTOM = 36, 410, 20, 84


def learning_curve(lineup: Lineup) -> Markup | None:
    if lineup.trained is None:
        return None
    lessons = float(np.mean(lineup.trained.lessons))

    def x(count: float) -> float:
        return _LEFT + (_RIGHT - _LEFT) * min(count, MOST_LESSONS) / MOST_LESSONS

    def y(share: float) -> float:
        return _BOTTOM - (_BOTTOM - _TOP) * share

    counts, lines = _measured(lineup.puzzle, lineup.trained.mapping)
    parts = [tag("path", d=f"M{_LEFT} {_TOP}V{_BOTTOM}H{_RIGHT}", class_="axis")]
    parts += [
        tag("text", f"{share:.0%}", x=_LEFT - 17, y=y(share) + 4, class_="small")
        for share in (0, 1)
    ]
    parts += [
        tag("text", count, x=x(count), y=_BOTTOM + 13, class_="small")
        for count in range(0, 151, 25)
    ]
    for name, shares in lines.items():
        points = " ".join(
            f"{x(count):.0f},{y(share):.0f}" for count, share in zip(counts, shares, strict=True)
        )
        parts.append(tag("polyline", points=points, class_=name))
    mark = f"this class: {lessons:.0f} ({lineup.trained.teacher})"
    parts.append(tag("path", d=f"M{x(lessons):.0f} {_TOP - 2}V{_BOTTOM}", class_="mark"))
    parts.append(tag("text", mark, x=float(np.clip(x(lessons), 90, 350)), y=11, class_="name"))
    heading = tag("h2", "Random lessons", tag("small", " error (solid) and games solved (dashed)"))
    return join(
        [
            heading,
            tag(
                "svg",
                parts,
                viewBox="0 0 420 100",
                class_="curve",
                role="img",
                aria_label=f"Learning curve; {mark}",
            ),
        ]
    )


@lru_cache(maxsize=32)
def _measured(puzzle: Puzzle, mapping: Mapping) -> tuple[list[int], dict[str, list[float]]]:
    table = curve(
        lessons=MOST_LESSONS, points=26, runs=40, seed=0, mapping=mapping, **puzzle.settings()
    )
    return table["lessons"].tolist(), {name: table[name].tolist() for name in ("error", "solved")}
