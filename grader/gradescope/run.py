"""Grades the submission in Gradescope's container, keeping `results.json` up to date."""

import json
import sys
import time
from pathlib import Path
from typing import Any

from grader.course import chosen
from grader.defaults import Visibility
from grader.gradescope.grading import Grading
from grader.gradescope.package import SETTINGS
from grader.gradescope.results import for_instructor, results, without_score
from grader.intake import read_submission
from grader.messages import Unusable

# Gradescope gives no marks to a run that it has to stop, so we stop first.
USABLE_SHARE = 0.95
PRACTICE_SHARE = 0.15
PUBLIC_SEED = 0


def main(root: Path, minutes: float) -> int:
    started = time.monotonic()
    settings = json.loads((root / "source" / SETTINGS).read_text(encoding="utf-8"))
    language, visibility = settings["language"], Visibility(settings["visibility"])

    def write(content: dict[str, Any]) -> None:
        content["execution_time"] = round(time.monotonic() - started)
        draft = root / "results" / "results.draft"
        draft.write_text(json.dumps(content), encoding="utf-8")
        draft.replace(draft.with_suffix(".json"))

    def save() -> None:
        write(results(secret.report, practice.report, language, visibility))

    try:
        submission = read_submission([root / "submission"], chosen(settings["exercises"]))
    except Unusable as problem:
        write(without_score(problem.message, language) | {"score": 0})
        return 0
    practice = Grading(submission, settings["exercises"], PUBLIC_SEED)
    secret = Grading(submission, settings["exercises"], settings["seed"], save)
    # Practice comes first: unconfined code could leave the secret data in a file for it to print.
    if visibility != Visibility.hidden:
        practice.run_until(started + 60 * minutes * PRACTICE_SHARE)
    save()
    secret.run_until(started + 60 * minutes * USABLE_SHARE)
    for exercise in secret.report.exercises:
        for check in exercise.checks:
            print(for_instructor(exercise.id, check, language))
    return 3 if secret.report.score is None else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), float(sys.argv[2])))
