"""A bounded excerpt of what a process prints, and the stack that it dumps as it dies."""

import os
import re
import threading
from contextlib import suppress
from typing import IO

KEPT_BYTES = 4000  # Of each end.
_TAIL_BYTES = 32_000  # Room for faulthandler's hundred frames as well.
_DUMP = re.compile(
    rb"(Fatal Python error: .*\s+|Windows fatal .*\s+)?Stack \(most recent call first\):"
)
_FRAME = re.compile(rb'^  File "(.*)", line (\d{1,9}) in ', re.MULTILINE)
_CONTROL = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|[\x00-\x08\x0b-\x1f\x7f-\x9f]")


class Output:
    """Drains a pipe in the background, so that a flood never blocks the process."""

    def __init__(self, pipe: IO[bytes]) -> None:
        self._head = self._tail = b""
        self._thread = threading.Thread(target=self._drain, args=[pipe], daemon=True)
        self._thread.start()

    def _drain(self, pipe: IO[bytes]) -> None:
        with pipe, suppress(OSError):
            while chunk := os.read(pipe.fileno(), 65536):
                room = KEPT_BYTES - len(self._head)
                self._head += chunk[:room]
                self._tail = (self._tail + chunk[room:])[-_TAIL_BYTES:]

    def finish(self) -> None:
        """Wait for the last words of a process that has ended."""
        self._thread.join(2)

    @property
    def text(self) -> str:
        printed, _ = self._split()
        if len(printed) > 2 * KEPT_BYTES:
            printed = printed[:KEPT_BYTES] + b"\n[...]\n" + printed[-KEPT_BYTES:]
        return _CONTROL.sub("", re.sub("\r\n?", "\n", printed.decode("utf-8", "replace")))

    @property
    def frames(self) -> list[tuple[str, int]]:
        _, dump = self._split()
        return [(_unescape(name), int(line)) for name, line in reversed(_FRAME.findall(dump))]

    def _split(self) -> tuple[bytes, bytes]:
        kept = self._head + self._tail
        start = max((match.start() for match in _DUMP.finditer(kept)), default=len(kept))
        return kept[:start], kept[start:]


def _unescape(name: bytes) -> str:
    """faulthandler writes ASCII: it escapes accents, though not backslashes."""
    escape = r"\\x[89a-f][0-9a-f]|\\u(?!d[89a-f])[0-9a-f]{4}"
    return re.sub(escape, lambda match: chr(int(match[0][2:], 16)), name.decode("ascii", "replace"))
