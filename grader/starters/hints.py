"""An exercise's hints: the list `hints` among its messages."""

from grader.messages import Message, Unusable, entry, say


def hints(exercise_id: str, language: str) -> list[str]:
    """As Markdown, from gentle to specific."""
    return list(entry(f"{exercise_id}.hints", language, default=[]))


def hint_text(exercise_id: str, language: str, number: int, for_more: Message | None) -> str:
    """One hint under its heading, as Markdown. A number past the end gives the last."""
    if not (written := hints(exercise_id, language)):
        raise Unusable(say("report.no_hints", id=exercise_id))
    number = max(1, min(number, len(written)))
    heading = say("report.hint", number=number, total=len(written)).text(language)
    more = [for_more.text(language)] if for_more and number < len(written) else []
    return "\n\n".join([f"**{heading}**", written[number - 1], *more])
