"""The process behind the command `tactic`, and behind `python -m tactic`."""

import atexit
import gc
import os
import signal
import sys

from tactic.cli.main import main


def run() -> None:
    """Run the command on the process's arguments, and exit with its code."""
    # Imports make objects that live to the end. Collecting among them would take a sixth of a short run.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    try:
        sys.exit(main())
    except BrokenPipeError:  # A reader such as `head` has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(128 + signal.SIGPIPE)


if __name__ == "__main__":
    run()
