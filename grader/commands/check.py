"""`grader check`: read the files, grade them and report, once or on every save."""

import json
from dataclasses import dataclass
from pathlib import Path

from grader.commands.personal import Personal
from grader.course import chosen
from grader.intake import read_submission
from grader.messages import Message, Unusable, choose_language, say
from grader.report import text
from grader.results import Report
from grader.submission import Submission


@dataclass
class Checker:
    paths: list[Path]
    personal: Personal
    language: str | None
    as_json: bool
    html: Path | None

    def __post_init__(self) -> None:
        # The suffix keeps a slip such as `--html answers.ipynb` from overwriting a learner's work.
        if self.html and self.html.suffix.lower() not in (".html", ".htm"):
            raise Unusable(say("cli.not_html", path=str(self.html)))

    def read(self) -> Submission:
        named = self.personal.named
        return read_submission(self.paths, chosen(named) if named else None)

    def once(self) -> int:
        try:
            return self.report_on(self.read())
        except Unusable as problem:
            self.save_page(problem.message, choose_language(self.language))
            raise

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
            now = self.read()
        except Unusable as problem:
            now = problem.message
        if now != last:
            if isinstance(now, Message):
                text.tell(now, choose_language(self.language))
                self.save_page(now, choose_language(self.language))
            else:
                self.language = self.language or now.language
                self.report_on(now)
            self.personal.workers.warm_up()  # even if all was stored, the next save will need it
            text.tell(say("cli.watching"), choose_language(self.language))
        return now

    def report_on(self, submission: Submission) -> int:
        language = choose_language(self.language, submission.language)
        with text.progress(language) as on_event:
            report = self.personal.grade(submission, on_event)
        if self.as_json:
            print(json.dumps(report.summary(language)), flush=True)
        else:
            text.show(report, language)
        self.save_page(report, language)
        return report.exit_code(named=bool(self.personal.named))

    def save_page(self, outcome: Report | Message, language: str) -> None:
        """A refusal takes the place of an earlier report, which would otherwise look current."""
        if not self.html or isinstance(outcome, Message) and not self.html.exists():
            return
        from grader.report.html import page

        try:
            self.html.parent.mkdir(parents=True, exist_ok=True)
            self.html.write_text(page(outcome, language), encoding="utf-8")
        except OSError as error:
            problem = say("cli.cannot_write", path=str(self.html), reason=error.strerror)
            raise Unusable(problem) from None
