"""Keeping compiled programs between commands. Everything works without it, a little slower."""

import os
from contextlib import suppress

import platformdirs

_MOST_BYTES = 200_000_000


def use_private_cache() -> None:
    """Point JAX, before it loads, at a folder that only this user can write to.

    Whoever can write to the cache can run code as the user, so any other folder is left unused.
    """
    if "JAX_COMPILATION_CACHE_DIR" in os.environ:
        return
    with suppress(OSError):
        folder = platformdirs.user_cache_path("hea-design")
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        status = folder.stat()
        private = os.name == "nt" or (status.st_uid == os.getuid() and not status.st_mode & 0o022)
        if private and os.access(folder, os.W_OK):
            os.environ["JAX_COMPILATION_CACHE_DIR"] = str(folder)
            os.environ.setdefault("JAX_PERSISTENT_CACHE_MIN_COMPILE_TIME_SECS", "0.1")
            os.environ.setdefault("JAX_COMPILATION_CACHE_MAX_SIZE", str(_MOST_BYTES))
