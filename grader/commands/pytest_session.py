"""Tells a grading in pytest's own words, for `pytest --pyargs grader --submission PATH`."""

from collections.abc import Generator
from typing import Any

import pytest

from grader.checks.declare import checks_of
from grader.checks.ledger import Ledger
from grader.checks.plugin import Plugin, declared
from grader.checks.run import Run, conditions, counted
from grader.checks.stored import Stored
from grader.checks.trials import Trials
from grader.course import chosen, preload_for
from grader.defaults import cores
from grader.intake import read_submission
from grader.messages import Unusable, choose_language, printable, say
from grader.report.text import score_line
from grader.results import Report
from grader.worker import Workers


def start(config: pytest.Config) -> None:
    option = config.option
    seed, timeout = option.grader_seed, option.grader_timeout
    try:
        named = option.grader_exercise
        submission = read_submission(option.submission, chosen(named) if named else None)
        wanted = counted(submission, named or [*submission.answers])
        for exercise in wanted:
            checks_of(exercise)
    except Unusable as problem:
        reason = printable(problem.message.text(choose_language(option.grader_lang)))
        pytest.exit(reason, returncode=2)
    workers = Workers(hidden=option.submission, preload=preload_for(wanted))
    config.add_cleanup(workers.close)
    # pytest runs each test once, so where an answer has two forms the better is found first.
    stored = Stored({}, conditions(workers, seed, timeout))
    answers = submission.answers
    twofold = [e for e in wanted if e.id in answers and answers[e.id].earlier]
    submission, _ = Run(workers, seed, timeout, cores(), stored).best_of(submission, twofold)

    trials = Trials(submission, workers, seed, timeout, cores())
    plugin = Plugin(wanted, Ledger(submission, stored), trials)
    config.pluginmanager.register(plugin)
    config.pluginmanager.register(
        Narrator(plugin, choose_language(option.grader_lang, submission.language))
    )


class Narrator:
    def __init__(self, plugin: Plugin, language: str) -> None:
        self.plugin, self.ledger, self.language = plugin, plugin.ledger, language

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        exercise, check = declared(item)
        result = self.ledger.results.get((exercise.id, check.id))
        if report.passed or not result:
            return report
        message = printable(result.message(self.language))
        if result.status == "blocked":
            report.longrepr = (str(item.path), item.location[1] or 0, message)
        elif result.status == "passed":
            report.outcome, report.when, report.longrepr = "passed", "call", None
        elif result.status != "error" or report.skipped:
            # What was asked for and not attempted must not end in a green run.
            report.outcome, report.when, report.longrepr = "failed", "call", message
        return report

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        report = Report([self.ledger.result(exercise) for exercise in self.plugin.exercises])
        lines = [note for exercise in report.exercises for note in exercise.notes]
        lines += self.ledger.submission.notes
        lines += [] if self.plugin.trials.workers.confined else [say("cli.unconfined")]
        lines += [] if report.score is None else [score_line(report)]
        for line in lines:
            terminalreporter.write_line(printable(line.text(self.language)))
