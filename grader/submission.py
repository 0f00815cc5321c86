"""What intake makes of a learner's files: for each name asked for, the code that defines it."""

from dataclasses import dataclass, field

from grader.messages import Message

KERNEL = ""  # the file of code that comes from a running notebook: its cell is the number in In [n]


@dataclass(frozen=True)
class Statement:
    """One top-level statement of plain Python, and where the learner sees it."""

    source: str
    file: str
    cell: int | None  # counted from 1 over all the cells of a notebook; None in a script
    line: int  # where `source` starts, counted from 1 within the cell or script


@dataclass(frozen=True)
class Program:
    """All that must run, in order, to define one name."""

    statements: tuple[Statement, ...] = ()
    # The helper modules that it may import, by dotted name, as plain Python.
    helpers: dict[str, str] = field(default_factory=dict)
    # Why it cannot run at all, such as a syntax error inside the definition.
    problem: Message | None = None


@dataclass(frozen=True)
class Answer:
    """One attempted exercise. A name that is absent, or still the starter's, has no program."""

    programs: dict[str, Program]
    notes: tuple[Message, ...] = ()
    # The same answer as it stood when it was complete, if later code changed what it uses. It is
    # graded too when this one does not pass, and the better counts.
    earlier: "Answer | None" = None


@dataclass(frozen=True)
class Submission:
    answers: dict[str, Answer]  # by exercise id, attempted exercises only
    language: str | None = None
    notes: tuple[Message, ...] = ()
    # Why some work could not be judged, such as a damaged file that may hold an answer. Each is
    # also said in a note or a program's problem. A low score is then no verdict on the learner.
    doubts: tuple[Message, ...] = ()
