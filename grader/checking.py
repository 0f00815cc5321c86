"""`grader check`: read the files, grade what has changed, and report, once or on every save."""

import json
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from grader.defaults import cores
from grader.grading import grade
from grader.intake import read_submission
from grader.messages import Message, Unusable, choose_language, say
from grader.report import text
from grader.results import ExerciseResult, Report
from grader.submission import Answer, Submission
from grader.worker import Workers


@dataclass
class Checker:
    paths: list[Path]
    workers: Workers
    named: list[str] | None
    language: str | None
    as_json: bool
    html: Path | None
    seed: int
    timeout: float
    graded: dict[str, tuple[Answer, ExerciseResult]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        # The suffix keeps a slip such as `--html answers.ipynb` from overwriting a learner's work.
        if self.html and self.html.suffix.lower() not in (".html", ".htm"):
            raise Unusable(say("cli.not_html", path=str(self.html)))

    def once(self) -> int:
        return self.report_on(read_submission(self.paths))

    def watch(self) -> int:
        from watchfiles import watch

        if not all(path.exists() for path in self.paths):
            return self.once()
        # Editors save by replacing the file, and helpers sit beside it: so watch its folder.
        folders = {path if path.is_dir() else path.parent for path in self.paths}
        recursive = any(path.is_dir() for path in self.paths)
        last: Submission | Message | None = None
        # The first time-out starts the first grading, with the watch already in place.
        for changes in watch(
            *folders, recursive=recursive, step=20, rust_timeout=250, yield_on_timeout=True
        ):
            if changes or last is None:
                last = self.after_save(last)
        return 0

    def after_save(self, last: Submission | Message | None) -> Submission | Message:
        now: Submission | Message
        try:
            now = read_submission(self.paths)
        except Unusable as problem:
            now = problem.message
        if now != last:
            if isinstance(now, Message):
                text.tell(now, choose_language(self.language))
            else:
                self.language = self.language or now.language
                self.report_on(now)
            text.tell(say("cli.watching"), choose_language(self.language))
        return now

    def report_on(self, submission: Submission) -> int:
        language = choose_language(self.language, submission.language)
        report = self.grade_changes(submission, language)
        if not self.workers.confined:
            report.notes.append(say("cli.unconfined"))
        if self.as_json:
            print(json.dumps(report.summary(language)), flush=True)
        else:
            text.show(report, language)
        if self.html:
            save_page(report, language, self.html)
        return report.exit_code(named=bool(self.named))

    def grade_changes(self, submission: Submission, language: str) -> Report:
        known = {
            name: replace(result, notes=list(answer.notes))
            for name, (before, result) in self.graded.items()
            if (answer := submission.answers.get(name)) and still_stands(result, before, answer)
        }
        changed = {name: a for name, a in submission.answers.items() if name not in known}
        with text.progress(language) as on_event:
            report = grade(
                replace(submission, answers=changed),
                self.workers,
                exercise_ids=self.named,
                seed=self.seed,
                timeout=self.timeout,
                jobs=cores(),
                on_event=on_event,
            )
        self.graded |= {e.id: (changed[e.id], e) for e in report.exercises if e.id in changed}
        return replace(report, exercises=[known.get(e.id, e) for e in report.exercises])


def still_stands(result: ExerciseResult, before: Answer, now: Answer) -> bool:
    """Code that has only moved keeps its result, unless the result points at a line."""
    if result.status == "error":
        return False
    if any(check.place for check in result.checks):
        return before.programs == now.programs
    return code_of(before) == code_of(now)


def code_of(answer: Answer) -> dict[str, Any]:
    return {
        name: ([statement.source for statement in p.statements], p.helpers, p.problem)
        for name, p in answer.programs.items()
    }


def save_page(report: Report, language: str, path: Path) -> None:
    from grader.report.html import page

    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(page(report, language), encoding="utf-8")
    except OSError as error:
        raise Unusable(say("cli.cannot_write", path=str(path), reason=error.strerror)) from None
