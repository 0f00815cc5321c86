"""Who is flagged, and who is not."""

import random

import pytest

from grader.classroom.copies.finder import find_copies
from grader.course import exercises
from grader.messages import languages
from tests.grader.answers import ROOT, edited, only
from tests.grader.classroom.copies.classes import RIGHT, copy_of, matches, solution, work

HONEST = {name: work(source) for name, source in RIGHT.items()}


@pytest.mark.parametrize("language", languages())
@pytest.mark.parametrize("exercise_id", exercises())
def test_a_solution_is_flagged_as_it_stands_and_in_disguise(exercise_id, language):
    original = work(solution(exercise_id, language))
    works = {"ana": original, "bo": copy_of(original, random.Random(language))}
    assert matches(works) == dict.fromkeys(works, {(exercise_id, None)})
    assert all(flags[0].match.identical for flags in find_copies(works).values())


def test_an_edited_solution_is_flagged_however_many_hand_it_in():
    rng, original = random.Random(0), work(solution("memory"))
    copiers = {f"s{n}": copy_of(original, rng, edits=n % 3) for n in range(30)}
    assert matches(HONEST | copiers) == dict.fromkeys(copiers, {("memory", None)})


@pytest.mark.parametrize("edits", [0, 2])
@pytest.mark.parametrize("name", HONEST)
def test_a_copy_flags_both_students_and_nobody_else(name, edits):
    copy = copy_of(HONEST[name], random.Random(name), edits)
    assert matches(HONEST | {"copier": copy}) == {
        name: {(id, "copier") for id in copy},
        "copier": {(id, name) for id in copy},
    }


def test_a_ring_is_found_although_its_code_is_the_commonest():
    rng, original = random.Random(0), {"memory": HONEST["cells"]["memory"]}
    ring = {f"s{n}": copy_of(original, rng, edits=n % 3) for n in range(40)}
    assert matches(HONEST | ring).keys() == {"cells", *ring}


def test_moving_code_to_a_helper_module_hides_nothing():
    from_helper = "from tools import Net, fit\n" + only("train_forecaster", "make_windows")
    files = {"a.py": from_helper, "tools.py": only("Net", "descend", "fit")}
    assert matches(HONEST | {"ana": work(files)})["ana"] == {("gru", "plain")}


def test_two_who_adapt_the_same_lesson_are_not_flagged():
    lesson = (ROOT / "lessons/en/02-forecasting.py").read_text(encoding="utf-8")
    answer = """
def make_windows(values, window, calendar):
    x, y = examples(values)
    return x[:, :, : 5 if calendar else 1], y

def train_forecaster(kind, x, y):
    model = Forecaster(kind)
    fit(model, x, y)
    return model
"""
    adapted = work(lesson + answer)
    assert sum(part.source.count("\n") for part in adapted["gru"]) > 30
    assert matches({"ana": adapted, "bo": copy_of(adapted, random.Random(0))}) == {}


def test_what_is_common_in_the_class_counts_for_less():
    def student(number):
        """The plain training loop, and a building block unlike anyone else's."""
        step = f"    values = values.way{number}(2 * window)[1:].step"
        steps = "".join(f"{step}{n}()\n" for n in range(8))
        block = f"def make_windows(values, window, calendar):\n{steps}    return values\n"
        return work(only("Net", "descend", "fit", "train_forecaster") + block)

    loop_alone = work(only("Net", "descend", "fit", "train_forecaster"))
    pair = {"ana": loop_alone, "bo": loop_alone}
    assert matches(pair).keys() == pair.keys()
    assert matches(pair | {f"s{n}": student(n) for n in range(20)}) == {}


def test_a_right_conclusion_is_no_evidence():
    assert matches(dict.fromkeys(["ana", "bo"], work('GRU_CONCLUSION = "c"'))) == {}


@pytest.mark.parametrize(
    "line",
    ["return " + " + ".join(["low"] * 300), "return 0x" + "f" * 5000, r"return '\d\ud800'", "(("],
    ids=["deep", "huge number", "odd text", "broken"],
)
def test_odd_code_is_compared_like_any_other(line):
    last = "return ((low <= target) & (target <= high)).float().mean().item()"
    found = matches(HONEST | {"ana": work(edited(last, line))})
    assert ("quantiles", "plain") in found["ana"]
