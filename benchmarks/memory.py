"""Teaching networks that carry a memory, against JAX."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from benchmarks.timing import CORES, Ratio, timed
from learners.course import child_keys
from learners.kernels.whitening import RIDGE
from learners.lessons import Lessons, Schedule
from learners.mappings import MemoryMapping
from learners.networks import HIDDEN, Networks
from learners.recurrent import MOST_RATE, PACE, SLACK, Recurrent, spread
from learners.verification import wrong_answers
from logic.answers import read
from logic.muddy import MuddyChildren

SCHEDULE = Schedule(epochs=2000, rate=MOST_RATE, alpha=0.001, slack=SLACK)


def untrained(count):
    return Networks.new(child_keys(0, np.arange(count)), 3, 2, recurrent=True)


def our_fits(lessons, count):
    pupils = Recurrent(untrained(count))
    pupils.fit(np.arange(count), Lessons.together([lessons] * count), SCHEDULE)
    return pupils


def padded_games(lessons):
    """(rounds, games, ...) whitened inputs, targets and shares of the weight; and the pace."""
    rounds = spread(lessons)
    inputs, targets, weights, _ = rounds.lessons
    centred = inputs - inputs.mean(axis=0)
    factor = np.linalg.cholesky(centred.T @ centred / len(inputs) + RIDGE * np.eye(3))
    game, longest = (rounds.links == 0).cumsum() - 1, rounds.links.max() + 1
    padded = np.zeros((longest, game[-1] + 1, 5), np.float32)
    white = centred @ np.linalg.inv(factor).T
    padded[rounds.links, game] = np.column_stack([white, targets, weights / weights.sum()])
    return padded[..., :3], padded[..., 3], padded[..., 4], PACE / longest


def jax_fits(lessons, count):
    """A function that does the same fits, and returns each network's outputs on its games."""
    import jax
    import jax.numpy as jnp
    import optax

    x, y, share, pace = padded_games(lessons)
    low, high = np.where(y <= 0, -np.inf, y - SLACK), np.where(y >= 1, np.inf, y + SLACK)
    decay = SCHEDULE.alpha / lessons.weights.sum()

    def answers(layers):
        weights, biases, out_weights, out_biases = layers

        def one_round(memory, drive):
            outputs = jnp.tanh(drive + memory[:, None] * weights[2]) @ out_weights + out_biases
            return memory + pace * outputs[:, 1], outputs[:, 0]

        return jax.lax.scan(one_round, jnp.zeros(x.shape[1]), x @ weights + biases)[1]

    def loss(layers):
        outputs = answers(layers)
        miss = outputs - jnp.clip(outputs, low, high)
        penalty = (layers[0] ** 2).sum() + (layers[2] ** 2).sum()
        return ((share * miss**2).sum() + decay * penalty) / 2

    @jax.jit
    @jax.vmap
    def fit(layers):
        adam = optax.adam(optax.cosine_decay_schedule(SCHEDULE.rate, SCHEDULE.epochs))

        def epoch(carry, _):
            updates, state = adam.update(jax.grad(loss)(carry[0]), carry[1])
            return (optax.apply_updates(carry[0], updates), state), None

        (layers, _), _ = jax.lax.scan(epoch, (layers, adam.init(layers)), length=SCHEDULE.epochs)
        return answers(layers)

    start = untrained(count)
    first, second = start.first[..., :HIDDEN], start.second[..., :HIDDEN]
    layers = first[:, :-1], first[:, -1], second.mT, start.bias
    batches = [
        tuple(part[some].astype(np.float32) for part in layers)
        for some in np.array_split(np.arange(count), CORES)
    ]

    def fit_all():
        with ThreadPoolExecutor(CORES) as pool:
            outputs = np.concatenate(list(pool.map(lambda one: np.asarray(fit(one)), batches)))
        return (read(outputs) != 2 * y)[:, share > 0]

    return fit_all


def memory_against_jax(children=12, count=120):
    """Every game among `children`, from the same starts, with the same whitening, loss and Adam.

    JAX's time leaves out compiling. Both must end with nearly every answer right.
    """
    situations = MemoryMapping().syllabi(MuddyChildren(children))[0].listed
    size = len(situations.inputs)
    lessons = Lessons.of(situations, np.ones(size), [size])
    fit_all = jax_fits(lessons, count)
    fit_all()
    theirs, their_mistakes = timed(fit_all)
    our_fits(lessons, count)
    ours, pupils = timed(lambda: our_fits(lessons, count))
    our_error = wrong_answers(pupils, np.arange(count), situations).mean()
    assert max(our_error, their_mistakes.mean()) < 0.01, (our_error, their_mistakes.mean())
    checked = f"wrong answers: ours {our_error:.2%}, theirs {their_mistakes.mean():.2%}"
    work = f"Teaching {count} networks with a memory every game among {children}"
    return Ratio(work, "JAX `scan` under `vmap`, jitted", theirs, ours, 2, checked)
