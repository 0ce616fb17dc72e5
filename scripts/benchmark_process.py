"""Measure the time and the peak memory of one command, for benchmark.py.

Linux counts the memory of a parent as a floor under that of its child. So the benchmark, which holds large
tables, starts each command through this file, which as a process of its own imports next to nothing.
"""

import json
import os
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence

BYTES_A_UNIT = 1 if sys.platform == "darwin" else 1024


def measure(command: Sequence[str], environment: Mapping[str, str]) -> dict[str, float]:
    """Return the command's `seconds`, `cpu_seconds` and `gigabytes`.

    The CPU time is that of all its processes, and the memory is the peak of the largest one.
    """
    through_this_file = [sys.executable, "-I", "-S", __file__, *command]
    done = subprocess.run(through_this_file, env=environment, capture_output=True, text=True, check=False)
    if done.returncode:
        raise RuntimeError(f"{' '.join(command)} failed:\n{done.stderr}")
    return json.loads(done.stdout)


def main(command: list[str]) -> int:
    """Run the command, print its figures as JSON, and return its exit code."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=sys.stderr)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    figures = {
        "seconds": time.perf_counter() - start,
        "cpu_seconds": usage.ru_utime + usage.ru_stime,
        "gigabytes": usage.ru_maxrss * BYTES_A_UNIT / 1e9,
    }
    print(json.dumps(figures))
    return process.returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
