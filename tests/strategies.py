"""Hypothesis strategies for puzzles."""

from hypothesis import strategies as st


@st.composite
def announcements(draw, children):
    bound = draw(st.sampled_from(["at least", "at most", "exactly"]))
    return f"{bound} {draw(st.integers(0, children))}"


@st.composite
def puzzles(draw, most=5):
    """Settings for any puzzle of the family."""
    children = draw(st.integers(1, most))
    numbers = range(1, children + 1)
    settings = {"children": children, "announce": draw(announcements(children))}
    if draw(st.booleans()):
        sees = st.sampled_from([True, True, True, False])
        settings["sight"] = {c: [o for o in numbers if o != c and draw(sees)] for c in numbers}
    if draw(st.sampled_from([False, False, True])):
        hears = st.booleans()
        settings["hearing"] = {c: [o for o in numbers if o != c and draw(hears)] for c in numbers}
    if draw(st.booleans()):
        settings["turns"] = draw(st.permutations(numbers))
    return settings
