"""The check that ends every exercise."""

from grader.checks.failure import Failed
from grader.checks.learner import Learner
from grader.messages import say


def require_option(learner: Learner, right: str, options: str = "abcd") -> None:
    letter = learner.value["text"].strip(" ().").lower()
    if letter not in list(options):
        raise Failed(say("checks.not_an_option", name=learner.name, options=", ".join(options)))
    if letter != right:
        raise Failed(say("checks.wrong_option", letter=letter), say("checks.rerun_experiment"))
