"""Lets staff see their course as its students do. The guard then gives them a student's role."""

from flask import session as cookie

from .models import Course

KEY = "as_student"


def is_on(course: Course) -> bool:
    return bool(cookie.get(KEY) == course.id)


def turn_on(course: Course) -> None:
    cookie[KEY] = course.id


def turn_off() -> None:
    cookie.pop(KEY, None)
