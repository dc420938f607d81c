"""A puzzle file that asks no questions, told line by line."""

from functools import cached_property
from typing import NamedTuple

from markupsafe import Markup

from environment.wording import listed
from logic.file_puzzle import FilePuzzle
from logic.formulas.statements import Announce, Sees
from logic.knowledge import Knowledge
from logic.world_text import written_world
from muddylab.web.address import Place
from muddylab.web.faces import Figure
from muddylab.web.markup import classes, join, pressable, tag
from muddylab.web.outlook import Outlook
from muddylab.web.seating import Room, seated
from muddylab.web.showing import worlds_counted
from muddylab.web.stage import banner
from muddylab.web.timeline import table

_MOST_NOTES = 3
_MOST_SOLUTIONS = 4


class Step(NamedTuple):
    """One moment of a story: the line just read, and how many lines that makes."""

    text: str
    lines: int
    worlds: int
    holds: bool | None


class Story:
    """Its steps take the place of a game's rounds. Step 0 is what is given from the start."""

    still_learning = False

    def __init__(self, puzzle: FilePuzzle) -> None:
        self.puzzle, told = puzzle, puzzle.told
        self._knowledge: dict[int, Knowledge] = {}
        steps = [
            Step(self._text(line.statement.place.line), number, line.worlds, line.holds)
            for number, line in enumerate(told.lines, 1)
        ]
        declared = [step.declared for step in told.story.steps]
        start = declared.index(declared[-1])
        while start + 1 < len(steps) and steps[start + 1].text.lower().startswith("given"):
            start += 1
        self.given = [step.text for step in steps[: start + 1]]
        self.steps = steps[start:]

    def _text(self, line: int) -> str:
        return self.puzzle.lines[line - 1].partition("#")[0].strip()

    def reach(self, step: int) -> int:
        return min(step, len(self.steps) - 1)

    def ends_in(self, step: int) -> bool:
        return step == len(self.steps) - 1

    def knowledge(self, step: int) -> Knowledge:
        if step not in self._knowledge:
            self._knowledge[step] = Knowledge.in_story(self.puzzle, self.steps[step].lines)
        return self._knowledge[step]

    def outlook(self, place: Place) -> Outlook:
        # Of the steps with the same worlds, the last has the edges that the layout should follow.
        last_with = {step.worlds: number for number, step in enumerate(self.steps)}
        earlier = [self.knowledge(last_with[one.worlds]) for one in self.steps[: place.round + 1]]
        return Outlook(self.knowledge(place.round), earlier, place.child - 1)

    def shown(self, seat: int, step: int) -> list[str]:
        """What an agent has been shown by then."""
        lines = self.puzzle.told.lines[: self.steps[step].lines]
        return [
            ", ".join(map(str, statement.shown))
            for statement, _, _ in lines
            if isinstance(statement, Sees) and seat in statement.who.among(self.puzzle.children)
        ]

    @cached_property
    def ending(self) -> str:
        last = self.knowledge(len(self.steps) - 1)
        left = f"The story leaves {worlds_counted(last.count())}"
        if last.count() > _MOST_SOLUTIONS:
            return f"{left}."
        worlds = [written_world(self.puzzle.describe(world)) for world in last.worlds()]
        return f"{left}: {'; '.join(worlds)}."


def story_stage(story: Story, place: Place, room: Room) -> Markup:
    lines = min(
        _MOST_NOTES, max(len(story.shown(seat, -1)) for seat in range(story.puzzle.children))
    )
    figures = []
    for seat, name in enumerate(story.puzzle.names):
        notes = [f"sees {shown}" for shown in story.shown(seat, place.round)] + [""] * lines
        selected = seat + 1 == place.child
        figures.append(Figure(seat, name, selected=selected, notes=tuple(notes[:lines])))
    if place.round:
        heading = banner(f"Line {place.round}", story.steps[place.round].text)
    else:
        heading = banner("Start", "Nobody has been shown anything yet.")
    return join([heading, seated(figures, [], room)])


def story_timeline(story: Story, place: Place) -> Markup:
    rows = []
    for number, step in enumerate(story.steps[: place.played + 1]):
        text = step.text if number else "what is given"
        left = f"{step.worlds:,}"
        if step.holds is not None:
            left = "holds" if step.holds else "fails"
        now = number == place.round
        rows.append(
            tag(
                "tr",
                tag("th", number or "start"),
                tag("td", text, class_="line"),
                tag("td", left),
                class_=classes(now=now, current=now, later=number > place.round),
                **pressable("go", number, f"Go to line {number}", tabindex=-1),
            )
        )
    return table(["Line"], "Statement", rows, "Worlds")


def story_inspector(story: Story, place: Place) -> Markup:
    step, name = story.steps[place.round], story.puzzle.names[place.child - 1]
    statement = story.puzzle.told.lines[step.lines - 1].statement
    if not place.round:
        heading, words = "What is given", "; ".join(story.given)
    elif isinstance(statement, Announce):
        ruled_out = story.steps[place.round - 1].worlds - step.worlds
        heading = f"This announcement rules out {worlds_counted(ruled_out)}"
        words = "Everyone hears it, so only the worlds where it was true are left."
    elif isinstance(statement, Sees):
        heading = "Something is shown, and no world falls"
        words = "Worlds in which it differs no longer look alike to those who see it."
    else:
        heading = f"This check {'holds' if step.holds else 'fails'}"
        words = "A check asks whether a formula is true in all the worlds that are left."
    seen = listed(story.shown(place.child - 1, place.round) or ["nothing"])
    return join(
        [tag("h2", heading), tag("p", words), tag("p", tag("b", name), f" has seen {seen}.")]
    )
