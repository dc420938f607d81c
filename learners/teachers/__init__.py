"""Teachers choose the lessons that a network trains on."""

from collections.abc import Callable

from learners.course import Teacher
from learners.teachers.play import PlayTeacher
from learners.teachers.random import RandomTeacher
from learners.teachers.tutor import Tutor

TEACHERS: dict[str, Callable[[], Teacher]] = {
    "tutor": Tutor,
    "random": RandomTeacher,
    "play": PlayTeacher,
}


def teacher_name(teacher: Teacher) -> str:
    return next(
        (n for n, kind in TEACHERS.items() if kind is type(teacher)), type(teacher).__name__
    )
