"""Training, against scikit-learn and JAX."""

import warnings
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPRegressor

from benchmarks.timing import CORES, Ratio, on_every_core, timed
from learners.course import Course, child_keys
from learners.kernels.whitening import RIDGE
from learners.mappings import CountMapping, PaperMapping
from learners.networks import Networks
from learners.teachers.random import SCHEDULE, RandomTeacher, draw_lessons
from learners.teachers.tutor import Tutor
from learners.training import enrol
from learners.verification import wrong_answers
from logic.answers import read
from logic.muddy import MuddyChildren
from muddylab import train

RUNS, COUNTS = 100, np.arange(1, 151)
KEYS, LESSONS = np.tile(child_keys(0, np.arange(RUNS)), len(COUNTS)), COUNTS.repeat(RUNS)
SYLLABUS = PaperMapping().syllabi(MuddyChildren(5))[0]


def check(errors, whose):
    """Hold (fits,) errors to what `curve` must show, and say what they were."""
    at_40, at_150 = (errors[count == LESSONS].mean() for count in (40, 150))
    assert at_40 <= 0.01 and at_150 <= 0.0005, (whose, at_40, at_150)  # noqa: PT018
    return f"{whose} {at_40:.2%}"


def our_fits():
    course: Course = enrol(MuddyChildren(5), PaperMapping(), KEYS)
    RandomTeacher(LESSONS).teach(course)
    return course.learners


def our_figure_3():
    our_fits()
    took, networks = timed(our_fits, repeats=5)
    return took, check(
        wrong_answers(networks, np.arange(len(KEYS)), SYLLABUS.listed).mean(axis=1), "ours"
    )


def stock_regressor(seed, **more):
    return MLPRegressor(
        hidden_layer_sizes=(6,), activation="logistic", solver="lbfgs", random_state=seed, **more
    )


def stock_fits(count):
    """The hundred fits for one number of lessons, on the same lessons as ours."""
    lessons = draw_lessons(SYLLABUS, KEYS[:RUNS], np.full(RUNS, count))
    warnings.simplefilter("ignore", ConvergenceWarning)
    fitted = []
    for run, rows in enumerate(map(slice, lessons.starts[:-1], lessons.starts[1:])):
        taught = lessons.inputs[rows], lessons.targets[rows, 0]
        # With 50 iterations, or a looser tolerance, it misses the error that `check` asks for.
        regressor = stock_regressor(run, max_iter=75, alpha=1e-3)
        regressor.fit(*taught, sample_weight=lessons.weights[rows])
        fitted.append((regressor.coefs_, regressor.intercepts_))
    return fitted


def against_scikit_learn():
    ours, our_error = our_figure_3()
    theirs, fitted = on_every_core(stock_fits, COUNTS.tolist())
    x, answers = SYLLABUS.listed
    outputs = [
        (0.5 + np.tanh((x @ w[0] + b[0]) / 2) / 2) @ w[1] + b[1] for each in fitted for w, b in each
    ]
    their_error = check((read(np.array(outputs)) != answers).mean(axis=(1, 2)), "theirs")
    checked = f"error at 40 lessons: {our_error}, {their_error}"
    return Ratio("Figure 3's 15,000 fits", "scikit-learn, L-BFGS", theirs, ours, 50, checked)


def against_jax():
    """The same starts, whitened lessons, Adam and epochs. JAX's time is that of its loop alone."""
    import jax
    import jax.numpy as jnp
    import optax

    def loss(layers, x, y, share, decay):
        weights, biases, out_weights, out_bias = layers
        miss = jnp.tanh(x @ weights + biases) @ out_weights + out_bias - y
        return (share @ miss**2 + decay * ((weights**2).sum() + (out_weights**2).sum())) / 2

    @jax.jit
    @jax.vmap
    def fit(layers, *lessons):
        adam = optax.adam(SCHEDULE.rate)

        def epoch(carry, _):
            updates, state = adam.update(jax.grad(loss)(carry[0], *lessons), carry[1])
            return (optax.apply_updates(carry[0], updates), state), None

        return jax.lax.scan(epoch, (layers, adam.init(layers)), length=SCHEDULE.epochs)[0][0]

    batches, exams = zip(*map(_jax_batch, np.split(np.arange(len(KEYS)), 15)), strict=True)

    def fit_all():
        with ThreadPoolExecutor(CORES) as pool:
            return list(pool.map(lambda batch: jax.block_until_ready(fit(*batch)), batches))

    fit_all()  # Compiles.
    theirs, fitted = timed(fit_all)
    errors = []
    for (weights, biases, out_weights, out_bias), x in zip(fitted, exams, strict=True):
        outputs = (
            np.tanh(x @ weights + biases[:, None]) @ out_weights[..., None]
            + out_bias[:, None, None]
        )
        errors.append((read(np.asarray(outputs)) != SYLLABUS.listed.answers).mean(axis=(1, 2)))
    ours, our_error = our_figure_3()
    checked = f"error at 40 lessons: {our_error}, {check(np.concatenate(errors), 'theirs')}"
    return Ratio("The same fits", "JAX `vmap` and optax, jitted", theirs, ours, 3, checked)


def _jax_batch(fits):
    """Fits of about one size, padded only to the largest of them; and their whitened exam."""
    lessons, start = draw_lessons(SYLLABUS, KEYS[fits], LESSONS[fits]), Networks.new(KEYS[fits], 6)
    sizes = np.diff(lessons.starts)
    real = np.arange(sizes.max()) < sizes[:, None]
    x, y, weights = np.zeros((*real.shape, 6)), np.zeros(real.shape), np.zeros(real.shape)
    x[real], y[real], weights[real] = lessons.inputs, lessons.targets[:, 0], lessons.weights
    mean = x.sum(axis=1, keepdims=True) / sizes[:, None, None]
    centred = (x - mean) * real[..., None]
    whiten = np.linalg.inv(
        np.linalg.cholesky(centred.mT @ centred / sizes[:, None, None] + RIDGE * np.eye(6))
    ).mT
    mass = weights.sum(axis=1)
    layers = (
        start.first[:, :-1, :6],
        start.first[:, -1, :6],
        start.second[:, 0, :6],
        start.bias[:, 0],
    )
    single = partial(np.asarray, dtype=np.float32)
    given = map(single, (centred @ whiten, y, weights / mass[:, None], SCHEDULE.alpha / mass))
    return (tuple(map(single, layers)), *given), (SYLLABUS.listed.inputs - mean) @ whiten


def stock_tutoring(child):
    """Lessons that our tutor needs for one child on scikit-learn's own `fit` and `predict`."""
    learner = stock_regressor(0, max_iter=500, warm_start=True)
    course = enrol(
        MuddyChildren(1000), CountMapping(), child_keys(0, np.array([child])), learner=learner
    )
    return int(Tutor(most_restarts=50).teach(course)[0])


def tutoring(sample=100):
    ours, trained = timed(lambda: train(1000, seed=0))
    assert trained.verified
    theirs, lessons = on_every_core(stock_tutoring, list(range(sample)))
    checked = (
        f"all verified; lessons: ours {np.mean(trained.lessons):.0f}, theirs {np.mean(lessons):.0f}"
    )
    baseline = f"the same tutor on scikit-learn, scaled from {sample}"
    return Ratio(
        "Tutoring and verifying 1,000 children", baseline, theirs * 1000 / sample, ours, 10, checked
    )
