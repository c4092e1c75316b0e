"""Each check accepts the solution, and rejects the blank and a plausible wrong answer."""

import importlib

import pytest

from fuzrulekit.course import check, hint
from fuzrulekit.course.exercises import exercises_of
from tools.lessons import SOURCES

IDS = [exercise.id for source in SOURCES for exercise in exercises_of(source.stem[:2])]


@pytest.mark.parametrize("id", IDS, ids=lambda id: f"lesson_{id}")
def test_check(id):
    answers = importlib.import_module(f"docs.solutions.lesson_{id[:2]}")
    right, wrong = check(id, answers.SOLUTIONS[id]), check(id, answers.MISTAKES[id])
    assert right, right
    assert wrong.status == "wrong"
    assert "not of the kind asked for" not in wrong.message
    assert check(id, ...).status == "blank"
    assert check(id, object()).status == "wrong"
    if callable(answers.SOLUTIONS[id]):
        assert check(id, lambda *_: ...).status == "blank"
    assert hint(id).message


def test_an_unknown_exercise_lists_its_neighbours():
    with pytest.raises(ValueError, match=r"'01\.1'"):
        check("01.99", 1)
