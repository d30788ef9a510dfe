"""All the published sets together, with each paper under one name."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from zipfile import BadZipFile

from hea_design.alloys import Composition
from hea_design.alloys.elements import DEFAULT_ELEMENTS
from hea_design.errors import InputError
from hea_design.tables.dataset import Dataset
from hea_design.tables.published import superalloys
from hea_design.tables.published.borg import BORG, read_borg
from hea_design.tables.published.machaka import read_machaka, with_routes_from
from hea_design.tables.published.paper_table import corrected_table
from hea_design.tables.published.phase_corpus import PHASE_CORPUS, read_phase_corpus
from hea_design.tables.published.repeats import with_shared_sources, without_repeats
from hea_design.tables.published.sisyphus import read_sisyphus
from hea_design.tables.published.solidus_tables import read_solidus_c
from hea_design.tables.published.ultera import read_ultera
from hea_design.tables.published.wang import read_wang

WITHOUT_ROUTES = (BORG, PHASE_CORPUS, superalloys.SUPERALLOYS)  # or with only a part of each


@dataclass(frozen=True)
class PublishedSets:
    """The sets that are installed, and those in a `folder` that `data download` filled.

    `wang` and `ultera` name those two, where they are kept elsewhere.
    """

    folder: Path | None = None
    wang: Path | None = None
    ultera: Path | None = None

    def rows(self) -> Dataset:
        """Every row, repeats included, the most trusted sets first."""
        wang = "wang2023/41524_2023_1010_MOESM2_ESM.xlsx"
        machaka = Dataset(self._read(read_machaka, "machaka2021/HEA.csv"))
        rows = [
            *(read_wang(self.wang) if self.wang else self._read(read_wang, wang)),
            *corrected_table(),
            *(read_ultera(self.ultera) if self.ultera else self._read(read_ultera, "ultera")),
            *self._read(read_sisyphus, "sisyphus/heas_result.json"),
            *with_routes_from(machaka, read_borg()),
            *machaka,
            *self._read(superalloys.read_conduit, "superalloys/ni_superalloys_3.json.zip"),
            *self._read(superalloys.read_aged_sizes, "superalloys/size_data.xlsx"),
            *read_phase_corpus(),
        ]
        return with_shared_sources(Dataset(rows).within(DEFAULT_ELEMENTS))

    def dataset(self) -> Dataset:
        """`rows` with each measurement once."""
        return without_repeats(self.rows())

    def solvus(self) -> list[superalloys.Solvus]:
        """Measured, for L1₂."""
        rows = self._read(superalloys.read_solvus, "superalloys/solvus.xlsx")
        return [row for row in rows if set(row.composition) <= set(DEFAULT_ELEMENTS)]

    def solidus_c(self) -> dict[Composition, float]:
        """Calculated by Thermo-Calc."""
        names = ("solidus/borg2019.csv", "solidus/codhem.csv")
        return read_solidus_c(map(self._path, names)) if self.folder else {}

    def _read[Row](self, read: Callable[[Path], Iterable[Row]], name: str) -> Iterable[Row]:
        if not self.folder:
            return ()
        path = self._path(name)
        try:
            return read(path)
        except ValueError, LookupError, BadZipFile:
            raise InputError(
                f"{path} is damaged: delete it, and run `hea-design data download`"
            ) from None

    def _path(self, name: str) -> Path:
        if not (path := Path(self.folder or "", name)).exists():
            raise InputError(f"{self.folder} lacks {name}: run `hea-design data download`")
        return path


def shippable_evidence() -> Dataset:
    """The measured alloys whose licence lets a model carry them."""
    rows = (corrected_table() + read_borg()).within(DEFAULT_ELEMENTS)
    return without_repeats(Dataset(row for row in rows if row.has_properties))
