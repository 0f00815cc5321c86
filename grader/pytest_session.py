"""Tells a grading in pytest's own words, for `pytest --pyargs grader --submission PATH`."""

from collections.abc import Generator
from typing import Any

import pytest

from grader.checks.plugin import Grading, declared
from grader.defaults import cores
from grader.exercise import chosen, exercises
from grader.intake import read_submission
from grader.messages import Unusable, choose_language, printable, say
from grader.report.text import score_line
from grader.results import Report
from grader.worker import Workers


def start(config: pytest.Config) -> None:
    option = config.option
    try:
        submission = read_submission(option.submission)
        named = [exercise.id for exercise in chosen(option.grader_exercise)]
    except Unusable as problem:
        reason = printable(problem.message.text(choose_language(option.grader_lang)))
        pytest.exit(reason, returncode=2)
    workers = Workers()
    config.add_cleanup(workers.close)
    grading = Grading(submission, workers, option.grader_seed, option.grader_timeout, cores())
    asked = named if option.grader_exercise else list(submission.answers) or named
    config.pluginmanager.register(grading)
    config.pluginmanager.register(
        Narrator(grading, asked, choose_language(option.grader_lang, submission.language))
    )


class Narrator:
    def __init__(self, grading: Grading, asked: list[str], language: str) -> None:
        self.grading, self.asked, self.language = grading, asked, language

    def pytest_collection_modifyitems(
        self, config: pytest.Config, items: list[pytest.Item]
    ) -> None:
        others = [item for item in items if declared(item)[0].id not in self.asked]
        config.hook.pytest_deselected(items=others)
        items[:] = [item for item in items if item not in others]

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        exercise, check = declared(item)
        if report.passed or self.grading.results[exercise.id, check.id].status == "error":
            return report
        result = self.grading.results[exercise.id, check.id]
        message = printable(result.message(self.language))
        if result.status == "blocked":
            report.longrepr = (str(item.path), item.location[1] or 0, message)
        else:
            # What was asked for and not attempted must not end in a green run.
            report.outcome, report.when, report.longrepr = "failed", "call", message
        return report

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        for note in self.grading.submission.notes:
            terminalreporter.write_line(printable(note.text(self.language)))
        if not self.grading.workers.confined:
            terminalreporter.write_line(say("cli.unconfined").text(self.language))
        report = Report([self.grading.result(exercises()[name]) for name in self.asked])
        if report.score is not None:
            terminalreporter.write_line(score_line(report).text(self.language))
