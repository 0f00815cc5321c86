"""A learner's stored results, in the user's cache folder. Whatever goes wrong costs only time."""

import gzip
import json
import os
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

import platformdirs

MOST_BYTES = 20 * 1024**2
BLOCK = 4096  # the least that a file takes on disk


class Cache:
    """With `fresh`, it knows only what it has been given itself, and replaces the rest."""

    def __init__(self, fresh: bool = False) -> None:
        home = os.environ.get("GRADER_CACHE") or platformdirs.user_cache_dir("rnnlab", False)
        self.folder, self.fresh = Path(home, "results"), fresh
        self.own: dict[str, Any] = {}

    def get(self, key: str) -> Any:
        if key in self.own or self.fresh:
            return self.own.get(key)
        path = self._path(key)
        with suppress(OSError):
            os.utime(path)  # the entries that have gone unused for longest are dropped first
        # An entry that was cut short or altered fails gzip's checksum.
        with suppress(OSError, EOFError, ValueError, zlib.error):
            return json.loads(gzip.decompress(path.read_bytes()))
        return None

    def __setitem__(self, key: str, value: Any) -> None:
        self.own[key] = value
        with suppress(OSError):
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._path(key).write_bytes(gzip.compress(json.dumps(value).encode(), 3))

    def trim(self) -> None:
        if not self.own:
            return
        with suppress(OSError):
            files = {path: path.stat() for path in self.folder.glob("*.json.gz")}
            room = MOST_BYTES
            for path in sorted(files, key=lambda path: -files[path].st_mtime):
                room -= max(files[path].st_size, BLOCK)
                if room < 0:
                    path.unlink()

    def _path(self, key: str) -> Path:
        return self.folder / f"{key}.json.gz"
