"""An exercise's terms, written from its checks so that the statement cannot drift from them."""

from grader.checks.declare import Check, checks_of
from grader.checks.learner import QUICK_SECONDS
from grader.defaults import TIMEOUT
from grader.exercise import exercises
from grader.learner.imports import ALLOWED
from grader.messages import say


def terms(exercise_id: str, language: str) -> str:
    """Markdown: each check with its points and threshold, the imports allowed and the limits."""
    exercise = exercises()[exercise_id]
    checks = checks_of(exercise).values()
    rows = [
        f"| {check.title(exercise).text(language)}{threshold(exercise_id, check, language)} "
        f"| {check.points} |"
        for check in checks
    ]
    rules = say(
        "checks.terms_rules",
        data=say(f"{exercise_id}.terms", series=say("checks.terms_series")),
        allowed=", ".join(f"`{package}`" for package in ALLOWED),
        timeout=int(TIMEOUT),
        quick=QUICK_SECONDS,
    )
    header = say("checks.terms_header").text(language)
    return "\n".join([header, "|---|--:|", *rows, "", rules.text(language).strip()])


def threshold(exercise_id: str, check: Check, language: str) -> str:
    if not (limit := check.limit):
        return ""
    needed = limit.requirement()
    if limit.per:
        baseline = say(f"{exercise_id}.baseline_{limit.per}")
        needed = say("checks.times", needed=needed, baseline=baseline)
    metric = say(f"{exercise_id}.metric_{limit.metric}")
    return say("checks.terms_threshold", metric=metric, needed=needed).text(language)
