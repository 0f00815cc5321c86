"""The order in which to take lessons and exercises, from the home page's `<!-- path -->`."""

import logging
import re
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

from sitegen.course import Fault, Source, excerpt

log = logging.getLogger("sitegen")

BLOCK = re.compile(r"^<!-- path\b(.*?)-->[ \t]*$", re.M | re.S)
LINE = re.compile(r"\s*([\w-]+)\s*\|\s*(\d+)\s*\|\s*(\S.*?)\s*")


@dataclass(frozen=True)
class Stop:
    uri: str
    minutes: int = 0
    gives: str = ""


def read_path(home: Source, uris: list[str], is_draft: bool) -> list[Stop]:
    """Each of `uris` once: those with a line, in its order, and then the rest."""
    block = BLOCK.search(home.read())
    waiting = {PurePosixPath(uri).stem: uri for uri in uris}
    stops = []
    for text in filter(str.strip, block[1].splitlines() if block else []):
        if not (line := LINE.fullmatch(text)):
            raise Fault(home, f"{excerpt(text)} should read: name | minutes | what it gives")
        if line[1] in waiting:
            stops.append(Stop(waiting.pop(line[1]), int(line[2]), line[3]))
        elif not is_draft:
            raise Fault(home, f"{line[1]!r} is on the path twice, or is no lesson or exercise.")
    for name in waiting:
        log.info("%s: %s has no line on the path, so it comes last.", home, name)
    return stops + [Stop(uri) for uri in waiting.values()]


def listed(stop: Stop, title: str, is_optional: bool, words: dict[str, Any]) -> str:
    notes = [words["optional"]] if is_optional else []
    notes += [words["minutes"].format(stop.minutes)] if stop.minutes else []
    kind = stop.uri.partition("/")[0]
    return (
        f"- [{title}]({stop.uri}) <small>{' · '.join(notes)}</small> <span>{stop.gives}</span>\n"
        f"  {{ .{kind} }}"
    )
