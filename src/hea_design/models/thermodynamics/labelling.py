"""Making the folder of labels, one file a job, so that a stopped run goes on where it was."""

import importlib.util
import multiprocessing
from collections.abc import Callable
from functools import partial
from pathlib import Path

from hea_design.errors import InputError
from hea_design.models.thermodynamics.databases import DATABASES
from hea_design.models.thermodynamics.sampling import job_numbered

LABELS = "labels"  # their usual place, in the folder of published files
JOBS = 640  # behind the default model


def make_labels(
    databases: Path,
    folder: Path,
    jobs: int = JOBS,
    processes: int | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> None:
    """Do each of the first `jobs` that has no file in `folder` yet."""
    if importlib.util.find_spec("pycalphad") is None:
        raise InputError('labels need pycalphad: pip install "hea-design[calphad]"')
    if lacking := [d.file for d in DATABASES.values() if not (databases / d.file).is_file()]:
        raise InputError(f"{databases} lacks {lacking[0]}: run `hea-design data download`")
    folder.mkdir(parents=True, exist_ok=True)
    waiting = [number for number in range(jobs) if not _file(folder, number).exists()]
    # pycalphad keeps what it compiles, so a process is replaced before it grows large.
    with multiprocessing.get_context("spawn").Pool(processes, maxtasksperchild=24) as pool:
        finished = pool.imap_unordered(partial(_label, databases, folder), waiting)
        for done, _ in enumerate(finished, jobs - len(waiting) + 1):
            if progress:
                progress(done, jobs)


def _file(folder: Path, number: int) -> Path:
    return folder / f"{number:05}.csv"


def _label(databases: Path, folder: Path, number: int) -> None:
    import pandas as pd
    from threadpoolctl import threadpool_limits

    from hea_design.models.thermodynamics.equilibria import equilibria

    unfinished = _file(folder, number).with_suffix(".part")
    with threadpool_limits(1):  # every core already has a process
        rows = equilibria(job_numbered(number), databases)
    pd.DataFrame(rows).to_csv(unfinished, index=False)
    unfinished.replace(_file(folder, number))
