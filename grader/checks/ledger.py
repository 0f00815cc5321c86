"""The results of one grading, and which checks need not run: absent, blocked or stored."""

from collections.abc import Sequence
from dataclasses import replace

from grader.checks.declare import Check, checks_of
from grader.checks.places import Spot, definition, located
from grader.checks.stored import Stored
from grader.course import Exercise
from grader.messages import Message, say
from grader.results import CheckResult, ExerciseResult, Report, Status
from grader.submission import Program, Submission


class Ledger:
    def __init__(self, submission: Submission, stored: Stored | None = None) -> None:
        self.submission, self.stored = submission, stored or Stored({}, None)
        self.results: dict[tuple[str, str], CheckResult] = {}

    def program(self, exercise: Exercise, check: Check) -> Program | None:
        answer = self.submission.answers.get(exercise.id)
        return answer.programs.get(check.of) if answer else None

    def settle(self, exercise: Exercise) -> bool:
        """Enter what is known of an exercise, in order. False if some check has to run."""
        for check in sorted(checks_of(exercise).values(), key=lambda check: check.stage):
            if not (result := self.known(exercise, check)):
                return False
            self.results[exercise.id, check.id] = result
        return True

    def known(self, exercise: Exercise, check: Check) -> CheckResult | None:
        """The result of a check that need not run, given those that have ended."""
        if not (program := self.program(exercise, check)):
            return check.result(exercise, "not_attempted", say("checks.absent", name=check.of))
        if program.problem:
            return check.result(exercise, "failed", program.problem)
        if blocked := self._blocked(exercise, check, program):
            return blocked
        if recalled := self.stored.recall(self._key(exercise, check), check.id):
            return located(recalled[0], program, check.of, recalled[1])
        return None

    def record(
        self, exercise: Exercise, check: Check, result: CheckResult, spot: Spot | None
    ) -> CheckResult:
        """Enter the result of a check that has run."""
        program = self.submission.answers[exercise.id].programs[check.of]
        self.stored.keep(self._key(exercise, check), result, spot)
        self.results[exercise.id, check.id] = located(result, program, check.of, spot)
        return self.results[exercise.id, check.id]

    def result(
        self, exercise: Exercise, status: Status = "error", fact: Message | None = None
    ) -> ExerciseResult:
        """A check that never reported gets `status`: by default the grader's fault, not a zero."""
        checks: list[CheckResult] = []
        for check in checks_of(exercise).values():
            result = self.results.get((exercise.id, check.id)) or self.known(exercise, check)
            result = result or check.result(exercise, status, fact or say("checks.never_ran"))
            given = [tip for earlier in checks for tip in earlier.tips]
            checks.append(replace(result, tips=[tip for tip in result.tips if tip not in given]))
        answer = self.submission.answers.get(exercise.id)
        return ExerciseResult(exercise.id, checks, list(answer.notes) if answer else [])

    def _key(self, exercise: Exercise, check: Check) -> str:
        return self.stored.key(exercise, self.submission.answers[exercise.id], check.of)

    def _blocked(self, exercise: Exercise, check: Check, program: Program) -> CheckResult | None:
        ended = {id: result for (of, id), result in self.results.items() if of == exercise.id}
        for needed in (checks_of(exercise)[id] for id in check.needs if id in ended):
            earlier = ended[needed.id]
            relies = needed.of == check.of or definition(program, needed.of)
            if earlier.status != "passed" and relies:
                return _held(exercise, check, [earlier], say("checks.blocked", by=earlier.title))
        trainings = [ended[id] for id in check.after if id in ended]
        if trainings and not any(each.trained or each.status == "passed" for each in trainings):
            return _held(exercise, check, trainings, say("checks.awaits_training"))
        return None


def ungraded(exercises: Sequence[Exercise], fact: Message) -> Report:
    """A report with no score, for work that the grader could not judge."""
    return Report(
        [
            ExerciseResult(e.id, [c.result(e, "error", fact) for c in checks_of(e).values()])
            for e in exercises
        ]
    )


def _held(exercise: Exercise, check: Check, by: list[CheckResult], fact: Message) -> CheckResult:
    our_fault = any(result.status == "error" for result in by)
    return check.result(exercise, "error" if our_fault else "blocked", fact)
