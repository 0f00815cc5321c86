"""The two ways in which a request ends without a reply."""

from collections.abc import Iterable

from grader.messages import Message


class Stopped(Exception):
    """Learner code passed a limit or ended its process. The worker is gone.

    `frames` holds the `(filename, line)` of each call in progress, outermost first as in a
    traceback, or nothing where that is unknown.
    """

    def __init__(self, message: Message, frames: Iterable[tuple[str, int]] = ()) -> None:
        super().__init__(message)
        self.message = message
        self.frames = list(frames)


class WorkerFault(Exception):
    """The grader could not run learner code. This is never the learner's fault."""

    def __init__(self, message: Message) -> None:
        super().__init__(message)
        self.message = message
