"""Results kept between builds. An entry is whole or absent, whatever happened to its writer."""

import gzip
import hashlib
import json
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from filelock import FileLock


def digest(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:24]


def file_digests(folder: Path, pattern: str = "**/*") -> dict[str, str]:
    return {
        path.relative_to(folder).as_posix(): hashlib.sha256(path.read_bytes()).hexdigest()
        for path in folder.glob(pattern)
        if path.is_file() and "__pycache__" not in path.parts
    }


def remember(
    path: Path, compute: Callable[[], Any], is_fresh: Callable[[Any], bool] = lambda _: True
) -> Any:
    """The JSON stored at `path`, computed first if it is absent, damaged or no longer fresh."""
    path.parent.mkdir(parents=True, exist_ok=True)
    # A second build waits for the first one's result. The lock dies with its holder.
    with FileLock(path.with_suffix(".lock")):
        try:
            stored = json.loads(gzip.decompress(path.read_bytes()))
        except (OSError, EOFError, ValueError, zlib.error):
            pass  # gzip's checksum catches an entry that was cut short or altered.
        else:
            if is_fresh(stored):
                return stored
        text = json.dumps(compute())
        path.write_bytes(gzip.compress(text.encode(), compresslevel=3))
        return json.loads(text)
