"""The occam teacher, the proofs, and large classes. Each row is the work and what was measured."""

from benchmarks.timing import seconds, timed
from learners.proof import prove
from learners.transfer import seated_in
from logic.muddy import MuddyChildren
from muddylab import explain, learn_rules, parse_program, run_batch, train

ALARM = "\n".join(" & ".join(f"{group}{i}" for i in range(5)) + " -> alarm" for group in "abcde")


def occam_and_proofs():
    train(3, teacher="occam", seed=0)
    took, reach = timed(lambda: prove(train(5, teacher="occam", seed=1)))
    assert reach.proved
    yield ["Teach a class of 5 with occam and prove it (target: 1 s)", seconds(took)]

    small = train(3, teacher="occam", seed=1)

    def among_2000():
        large = seated_in(small, MuddyChildren(2000))
        return large.verified and run_batch(trained=large, games=1, seed=1).textbook == 1

    took, right = timed(among_2000)
    assert right
    yield ["Seat a class of 3 among 2,000, verify it there and play a game", seconds(took)]

    for announce in "at least 2", "at least 500 and at most 1500":
        took, trained = timed(lambda a=announce: train(2000, announce=a, seed=1), repeats=1)
        assert trained.verified
        yield [f'Tutor 2,000 children, "{announce}"', seconds(took)]

    took, network = timed(lambda: learn_rules(parse_program(ALARM), seed=1))
    assert network.verified
    yield ["Learn five rules over 25 inputs, and prove all 33,554,432 situations", seconds(took)]

    untidy = train(16, mapping="paper", lessons=150, seed=1)
    took, found = timed(lambda: explain(untidy))
    yield [f"Explain an unverified paper child of 16 ({len(found.rules):,} rules)", seconds(took)]
