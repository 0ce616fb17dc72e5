"""How long a worker has spent importing, which a job's time limit must not count.

Methods import their libraries when first called, so only a worker's first job would pay for them.
"""

import struct
import sys
import tempfile
import threading
import time
import traceback
from pathlib import Path

TICK = 0.02
_STATE = struct.Struct("d?")


class ImportClock:
    """The worker writes it to a file, which the parent can read however busy the worker is."""

    def __init__(self) -> None:
        self._folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.path = Path(self._folder.name, "imports")
        self.path.write_bytes(_STATE.pack(0, False))

    def read(self) -> tuple[float, bool]:
        """The seconds so far, and whether an import is under way."""
        seconds, importing = _STATE.unpack(self.path.read_bytes())
        return seconds, importing

    def close(self) -> None:
        self._folder.cleanup()


def keep_clock(path: Path) -> None:
    """In the worker: watch the calling thread from now on."""
    threading.Thread(target=_watch, args=(threading.get_ident(), path), daemon=True).start()


def _watch(thread: int, path: Path) -> None:
    seconds, was_importing, last = 0.0, False, time.monotonic()
    with path.open("r+b", buffering=0) as file:
        while True:
            time.sleep(TICK)
            now, importing = time.monotonic(), _is_importing(thread)
            if importing or was_importing:
                seconds += now - last
                file.seek(0)
                file.write(_STATE.pack(seconds, importing))
            was_importing, last = importing, now


def _is_importing(thread: int) -> bool:
    innermost = sys._current_frames().get(thread)
    stack = traceback.walk_stack(innermost) if innermost else ()
    return any(frame.f_code.co_filename == "<frozen importlib._bootstrap>" for frame, _ in stack)
