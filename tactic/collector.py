"""Keep Python's collector of reference cycles from taking a tenth of a command's time."""

import atexit
import gc


def collect_seldom() -> None:
    """Set up the collector for a process of our own. A program that imports TACTIC keeps its settings.

    Libraries, records and traced programs are millions of objects that stay alive. By default the collector
    goes through them again and again, and a last time when the process is about to end anyway.
    """
    gc.set_threshold(20_000)
    atexit.register(gc.freeze)
