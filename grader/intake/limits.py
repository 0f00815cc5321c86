"""The sizes past which a submission is refused."""

from grader.messages import Message, Unusable, say
from grader.submission import KERNEL

FILE_BYTES = 50 << 20
ARCHIVE_BYTES = 4 << 30
ARCHIVE_ENTRIES = 100_000
# Ignored files do not count, but a zip that lists this many times the limit is not even opened.
ROOM_FOR_CLUTTER = 4
# What is read of one submission: its scripts, notebooks and zips together.
SUBMISSION_BYTES = 250 << 20
# The code of one file, without a notebook's outputs and prose.
CODE_CHARACTERS = 250_000
# Each item of a notebook's JSON takes far more memory than its text.
JSON_ITEMS = 5_000_000
# A step is a character parsed, or a small piece of tracing.
STEPS = 1_500_000
# Past these, a statement's calls are no longer followed but assumed to change all that they can.
STEPS_IN_DETAIL = 30_000
CALLS_IN_DETAIL = 12


class Budget:
    """Bounds the work of following one submission's code, however it is tangled."""

    def __init__(self) -> None:
        self.left = STEPS

    def spend(self, steps: int, file: str) -> None:
        self.left -= steps
        if self.left < 0:
            raise Unusable(too_tangled(file))


def too_tangled(file: str) -> Message:
    return say("intake.tangled_session" if file == KERNEL else "intake.tangled", file=file)
