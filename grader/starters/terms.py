"""An exercise's terms, written from its checks so that the statement cannot drift from them."""

from grader.checks.declare import Check, checks_of
from grader.checks.learner import QUICK_SECONDS
from grader.course import exercises
from grader.defaults import TIMEOUT
from grader.messages import entry, say


def terms(exercise_id: str, language: str) -> str:
    """Markdown: each check with its points and threshold, the imports allowed and the limits."""
    exercise = exercises()[exercise_id]
    checks = checks_of(exercise).values()
    rows = [
        f"| {check.title(exercise).text(language)}{threshold(exercise_id, check, language)} "
        f"| {check.points} |"
        for check in checks
    ]
    time = "checks.terms_time_training" if exercise.trainers else "checks.terms_time"
    rules = say(
        "checks.terms_rules",
        allowed=", ".join(f"`{package}`" for package in exercise.course.imports),
        time=say(time, timeout=int(TIMEOUT), quick=QUICK_SECONDS),
    )
    header = say("checks.terms_header").text(language)
    own = entry(f"{exercise_id}.terms", language, default=[])
    # A list lets an exercise quote, by its key, a passage that its course words once.
    passages = [own] if isinstance(own, str) else [_passage(each, language) for each in own]
    paragraphs = filter(None, [" ".join(passages), rules.text(language)])
    return "\n\n".join(["\n".join([header, "|---|--:|", *rows]), *paragraphs])


def _passage(text_or_key: str, language: str) -> str:
    return text_or_key if " " in text_or_key else say(text_or_key).text(language)


def threshold(exercise_id: str, check: Check, language: str) -> str:
    if not (limit := check.limit):
        return ""
    needed = limit.requirement()
    metric, baseline = limit.names(exercise_id)
    if baseline:
        needed = say("checks.times", needed=needed, baseline=baseline)
    return say("checks.terms_threshold", metric=metric, needed=needed).text(language)
