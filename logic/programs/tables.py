"""The paper's Tables 1 and 2 as a rule file, for any number of children."""

from itertools import combinations

from logic.errors import whole

MAX_CHILDREN = 12


def paper_rules(children: int = 3) -> str:
    """The paper's Tables 1 and 2, as the text of a rule file.

    Args:
        children: the size of the class, up to 12. Table 1 has 2^n - 1 rules.

    Example:
        >>> paper_rules(3).splitlines()[4]
        'r1: K1 q1 & K1 ~p2 & K1 ~p3 -> K1 p1'
    """
    others = range(2, whole("children", children, 1, MAX_CHILDREN) + 1)
    groups = [group for size in range(children) for group in combinations(others, size)]
    yes = [
        [f"K1 q{len(muddy) + 1}", *(f"K1 p{j}" if j in muddy else f"K1 ~p{j}" for j in others)]
        for muddy in sorted(groups, key=lambda group: (len(group), [-j for j in group]))
    ]
    no = [[f"K1 q{len(claimed)}", *(f"K{j} p{j}" for j in claimed)] for claimed in groups[1:]]
    table_1 = [(body, "K1 p1") for body in yes] + [(body, "K1 ~p1") for body in no]
    silence = [f"~K{j} p{j}" for j in (1, *others)]
    table_2 = [([f"K1 q{k}", *silence], f"next K1 q{k + 1}") for k in range(1, children)]
    carried = [
        ([f"K1 q{k}", f"K{j} p{j}"], f"next K1 q{k}") for k in range(1, children) for j in others
    ]

    def lines(letter: str, rules: list[tuple[list[str], str]]) -> list[str]:
        return [
            f"{letter}{i}: {' & '.join(body)} -> {head}" for i, (body, head) in enumerate(rules, 1)
        ]

    return "\n".join(
        [
            "# The muddy children, from child 1's side. pJ: child J is muddy. qK: at least K are.",
            f"children {children}",
            "",
            "# Table 1: when to say yes, and when to say no.",
            *lines("r", table_1),
            "",
            "# Table 2: a round without a yes shows that one more child is muddy.",
            "start K1 q1",
            *lines("t", table_2),
            "",
            "# Once someone has said yes, q stays as it is.",
            *lines("c", carried),
            "",
        ]
    )
