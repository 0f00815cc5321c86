"""Lists the files of a folder or zip, and reads them on demand, within the stated limits."""

import io
import os
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from itertools import accumulate
from pathlib import Path, PurePosixPath
from typing import IO, Any

from grader.intake import limits
from grader.messages import Unusable, say

CODE_SUFFIXES = {".py", ".ipynb"}
# What browsers and platforms rename code to.
WANTED_SUFFIXES = CODE_SUFFIXES | {".zip", ".json", ".txt", ""}
IGNORED = {"__MACOSX", "__pycache__", "site-packages", "node_modules", "conftest.py"}
# A virtual environment may have any name, and may even be the folder that holds the answers.
VENV_MARK = "pyvenv.cfg"
VENV_FOLDERS = {"bin", "etc", "include", "lib", "lib64", "share", "Include", "Lib", "Scripts"}
# Other methods unpack without bound when an entry lies about its size.
SAFE_COMPRESSION = {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}
UTF8_FLAG, ENCRYPTED_FLAG = 0x800, 0x1
ZIP_ERRORS = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    NotImplementedError,
    OverflowError,
    ValueError,
)


@dataclass(frozen=True)
class Entry:
    """A file that has not been read yet."""

    name: str  # relative, with forward slashes
    size: int
    open: Callable[[], IO[bytes]]

    @classmethod
    def from_path(cls, name: str, path: Path) -> "Entry":
        with _reading(name):
            status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise Unusable(say("intake.not_code", file=name))
        return cls(name, status.st_size, lambda: path.open("rb"))

    @classmethod
    def from_bytes(cls, name: str, data: bytes) -> "Entry":
        return cls(clean_name(name), len(data), partial(io.BytesIO, data))

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    @property
    def wanted(self) -> bool:
        """Whether its name says that it may hold code."""
        return self.suffix in WANTED_SUFFIXES

    def read(self, most: int | None = None) -> bytes:
        if most is None and self.size > limits.FILE_BYTES:
            raise Unusable(say("intake.big_file", file=self.name, limit=limits.FILE_BYTES >> 20))
        with _reading(self.name), self.open() as stream:
            return stream.read(most or self.size + 1)


@contextmanager
def open_entries(
    source: Path | bytes, label: str = "", folders: bool = False
) -> Iterator[list[Entry]]:
    """The files of a folder or zip, by name. Links and the clutter of tools are passed over.

    With `folders`, those and the links are listed too, as empty entries whose names end in a slash.
    """

    def listed(entries: list[Entry]) -> list[Entry]:
        shown = (entry for entry in entries if folders or not entry.name.endswith("/"))
        return sorted((e for e in shown if not is_ignored(e.name)), key=lambda entry: entry.name)

    label = label or (source.name if isinstance(source, Path) else "zip")
    if isinstance(source, Path) and source.is_dir():
        with _reading(label):
            entries = _walk(source, label)
        yield listed(entries)
        return
    with ExitStack() as stack:
        with _reading(label):
            raw = source.open("rb", buffering=0) if isinstance(source, Path) else io.BytesIO(source)
            stream = stack.enter_context(_ZipStream(raw, label))
            archive = stack.enter_context(zipfile.ZipFile(stream))
            stream.listing = False
        members = _without_clutter([_member(archive, member) for member in archive.infolist()])
        check_totals(len(members), sum(member.size for member in members), label)
        yield listed(members)


def _without_clutter(entries: list[Entry]) -> list[Entry]:
    marks = (entry.name for entry in entries if f"/{entry.name}".endswith(f"/{VENV_MARK}"))
    venvs = {name.removesuffix(VENV_MARK) + f"{sub}/" for name in marks for sub in VENV_FOLDERS}

    def in_venv(name: str) -> bool:
        folders = accumulate(f"{part}/" for part in name.split("/", 8)[:-1])
        return bool(venvs) and not venvs.isdisjoint(folders)

    return [entry for entry in entries if not (is_ignored(entry.name) or in_venv(entry.name))]


class _ZipStream(io.BufferedReader):
    """Refuses an overlong table of contents before `zipfile` has spent memory on its entries."""

    def __init__(self, raw: Any, label: str) -> None:
        super().__init__(raw)
        self.label, self.listing = label, True

    def read(self, size: int | None = -1, /) -> bytes:
        if not self.listing:
            return super().read(size)
        data = super().read(size if size is None else min(size, limits.FILE_BYTES))
        check_totals(data.count(b"PK\1\2") // limits.ROOM_FOR_CLUTTER, 0, self.label)
        return data


def check_totals(count: int, size: int, label: str) -> None:
    if count > limits.ARCHIVE_ENTRIES:
        raise Unusable(say("intake.many_entries", file=label, limit=limits.ARCHIVE_ENTRIES))
    if size > limits.ARCHIVE_BYTES:
        raise Unusable(say("intake.big_archive", file=label, limit=limits.ARCHIVE_BYTES >> 30))


def clean_name(name: str) -> str:
    """A relative name that stays inside its folder, spelt one way on every system."""
    text = unicodedata.normalize("NFC", name.encode(errors="replace").decode())
    parts = text.replace("\\", "/").split("/")
    return "/".join(part for part in parts if part not in ("", ".", ".."))


def is_ignored(name: str) -> bool:
    parts = name.removesuffix("/").split("/")
    return any(not part or part.startswith(".") or part in IGNORED for part in parts)


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise Unusable(say("intake.missing", file=name)) from None
    except OSError as error:
        raise Unusable(say("intake.unreadable", file=name, cause=error.strerror)) from None
    except ZIP_ERRORS:
        raise Unusable(say("intake.damaged_zip", file=name)) from None


def _walk(root: Path, label: str) -> list[Entry]:
    entries, folders, count = [], [root], 0
    while folders:
        with os.scandir(folders.pop()) as children:
            for child in children:
                if is_ignored(child.name):
                    continue
                count += 1
                check_totals(count, 0, label)
                path = Path(child.path)
                name = clean_name(path.relative_to(root).as_posix())
                if child.is_symlink():
                    entries.append(Entry(f"{name}/", 0, io.BytesIO))
                elif child.is_dir():
                    entries.append(Entry(f"{name}/", 0, io.BytesIO))
                    in_venv = child.name in VENV_FOLDERS and path.with_name(VENV_MARK).exists()
                    if os.access(path, os.R_OK | os.X_OK) and not in_venv:
                        folders.append(path)
                elif child.is_file():
                    # An editor's temporary file may vanish while we look.
                    with suppress(Unusable):
                        entries.append(Entry.from_path(name, path))
    return entries


def _member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Entry:
    name = member.filename
    if not member.flag_bits & UTF8_FLAG:
        # macOS writes UTF-8 names without the flag that says so; Windows in Spain, cp850.
        with suppress(UnicodeError):
            raw = name.encode("cp437")
            name = raw.decode("cp850")
            name = raw.decode()
    if stat.S_ISLNK(member.external_attr >> 16):
        return Entry(f"{clean_name(name)}/", 0, io.BytesIO)
    name = clean_name(name) + "/" * name.endswith(("/", "\\"))

    def open_member() -> IO[bytes]:
        if member.flag_bits & ENCRYPTED_FLAG:
            raise Unusable(say("intake.encrypted", file=name))
        if member.compress_type not in SAFE_COMPRESSION:
            raise Unusable(say("intake.compression", file=name))
        return archive.open(member)

    return Entry(name, member.file_size, open_member)
