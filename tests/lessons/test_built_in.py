"""Every claim and every challenge of the eighteen lessons."""

import re

import numpy as np
import pytest

from errorscape.experiments.race import run_rule
from errorscape.experiments.teaching import race_picture
from errorscape.experiments.teaching.reader import lesson_files
from errorscape.server import lessons

FILES = lesson_files(lessons.BUILT_IN)
each_lesson = pytest.mark.parametrize("number", range(1, 19), ids=[file.stem for file in FILES])


@each_lesson
def test_its_claims_are_true_and_its_challenge_is_sound(number):
    lesson = lessons.shelf()[number - 1]
    assert all(step.claims for step in lesson.steps)
    assert list(map(str, lesson.faults())) == []


@each_lesson
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_they_survive_far_more_than_another_processors_rounding(number, seed, monkeypatch):
    nudge = 1e-13 * np.random.default_rng(seed).normal(size=2)

    def nudged(scene, rule):
        return run_rule(rule, scene.ground, tuple(scene.first_point + nudge), scene.limits_for(rule))

    monkeypatch.setattr(race_picture, "run_in", nudged)
    assert list(map(str, lessons.Lesson(FILES[number - 1]).faults())) == []


@each_lesson
def test_it_is_short_and_has_a_formula_a_question_and_a_challenge(number):
    steps = lessons.open_lesson({"number": number})["steps"]
    assert 3 <= len(steps) <= 5
    assert any('display="block"' in step["html"] for step in steps)
    assert any(step["question"] for step in steps)
    assert steps[-1]["challenge"]
    for step in steps:
        words = re.sub(r"<[^>]+>", "", re.sub(r"<math.*?</math>", "x", step["html"])).split()
        assert len(words) <= (50 if step["question"] else 62), step["title"]


@each_lesson
def test_the_handler_accepts_the_solution_and_not_the_opening(number):
    lesson = lessons.shelf()[number - 1]
    step, place = lesson.steps[-1], {"lesson": number, "step": len(lesson.steps)}
    solved, _ = step.picture.after(step.challenge.solution.text)
    key = "scene" if step.picture.kind == "race" else "network"
    opening = lessons.check_challenge({**place, key: lesson.shown[-1][key]})
    assert not opening["solved"]
    assert "; the goal is " in opening["message"]
    assert lessons.check_challenge({**place, key: getattr(solved, key).model_dump()})["solved"]


def test_the_list_has_all_eighteen_in_order_and_each_part_once():
    entries = lessons.list_lessons({})["lessons"]
    assert [entry["number"] for entry in entries] == [int(file.name[:2]) for file in FILES] == [*range(1, 19)]
    assert entries[4]["title"] == "Momentum and Nesterov"
    parts = [entry["part"] for entry in entries]
    assert parts == sorted(parts, key=parts.index)
    steps = [step for number in range(1, 19) for step in lessons.open_lesson({"number": number})["steps"]]
    assert len(steps) == sum(entry["steps"] for entry in entries)
    assert [scene.model_dump() for scene in lessons.scenes()] == [s["scene"] for s in steps if s["scene"]]
