"""What one worker may use. CPU time is given with each request."""

from dataclasses import dataclass

MB = 1024**2


@dataclass(frozen=True)
class Limits:
    memory_mb: int = 2048
    idle_seconds: float = 60
    scratch_mb: int = 128
    processes: int = 64  # Threads count too.
    open_files: int = 256
