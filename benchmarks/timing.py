"""The time and memory that one Python process takes."""

import os
import subprocess
import sys
import tempfile
import time
from typing import NamedTuple


class Usage(NamedTuple):
    wall_s: float
    cpu_s: float
    peak_gb: float


def measured(*arguments, cache=None, statuses=(0,)):
    """Run Python with these arguments. Its compile cache is the folder `cache`, or an empty one.

    A child's peak memory starts from its parent's, so call this from a small process.
    """
    with tempfile.TemporaryDirectory() as empty, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, *map(str, arguments)],
            stdout=subprocess.DEVNULL,
            stderr=errors,
            env=os.environ | {"XDG_CACHE_HOME": str(cache or empty)},
        )
        _, status, usage = os.wait4(process.pid, 0)
        wall_s = time.perf_counter() - start
        if os.waitstatus_to_exitcode(status) not in statuses:
            errors.seek(0)
            sys.exit(errors.read())
    return Usage(wall_s, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 2**20)
