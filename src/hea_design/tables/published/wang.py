"""Wang, Kwon, Kim and Lee, npj Comput. Mater. 9, 60 (2023), supplement 2."""

import os
from dataclasses import replace

from hea_design.tables.dataset import Dataset
from hea_design.tables.reading.reader import read_table


def read_wang(path: str | os.PathLike[str]) -> Dataset:
    """The workbook's possible rows. Few URLs hold a DOI, so each keeps its citation in `extra`."""
    return Dataset(
        replace(row, collection="Wang 2023", extra={"citation": row.extra.get("Ref.") or ""})
        for row in read_table(path, skip_bad_rows=True)
    )
