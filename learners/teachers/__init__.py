"""Teachers choose the lessons that a network trains on."""

from collections.abc import Callable

from learners.course import Teacher
from learners.teachers.occam import OccamTeacher
from learners.teachers.play import PlayTeacher
from learners.teachers.practice import PracticeTeacher
from learners.teachers.random import MAX_LESSONS, RandomTeacher
from learners.teachers.tutor import Tutor
from logic.errors import BadInput, look_up, whole

TEACHERS: dict[str, Callable[[], Teacher]] = {
    "tutor": Tutor,
    "occam": OccamTeacher,
    "random": RandomTeacher,
    "play": PlayTeacher,
    "practice": PracticeTeacher,
}


def choose_teacher(teacher: str | Teacher | None, lessons: int | None) -> Teacher:
    """The teacher asked for. `lessons` alone asks for the random one."""
    if not isinstance(teacher, Teacher):
        default = "tutor" if lessons is None else "random"
        teacher = look_up("teacher", default if teacher is None else teacher, TEACHERS)()
    if lessons is None:
        return teacher
    if not isinstance(teacher, RandomTeacher):
        raise BadInput("lessons sets the random teacher's count; other teachers decide theirs.")
    return RandomTeacher(whole("lessons", lessons, 1, MAX_LESSONS))
