"""`pytest --pyargs grader --submission PATH`. Every pytest run loads this, so it stays light."""

from pathlib import Path

import pytest

from grader.defaults import TIMEOUT


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("grader", "rnnlab's grader").addoption
    add("--submission", action="append", type=Path, metavar="PATH", help="the answers to grade")
    add("--grader-exercise", action="append", metavar="ID", help="as `grader check --exercise`")
    add("--grader-lang", metavar="LANG", help="as `grader check --lang`")
    add("--grader-seed", type=int, default=0, metavar="N", help="as `grader check --seed`")
    add("--grader-timeout", type=float, default=TIMEOUT, help="as `grader check --timeout`")


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    # A conftest.py beside the answers is learner code, which never runs in this process.
    if early_config.known_args_namespace.submission:
        early_config.known_args_namespace.noconftest = True


def pytest_configure(config: pytest.Config) -> None:
    if config.option.submission:
        from grader.commands.pytest_session import start

        start(config)
    elif config.option.pyargs and "grader" in config.args:
        raise pytest.UsageError("name the answers to grade: --submission PATH")
