"""The paper's table as arrays, printed or corrected."""

from dataclasses import dataclass

import numpy as np

from hea_design.alloys.elements import PAPER_ELEMENTS
from hea_design.models.inputs import encode
from hea_design.models.paper.inputs import paper_columns
from hea_design.models.paper.network import MinMax
from hea_design.models.paper.training import Task
from hea_design.tables.published.paper_table import PROCESS_COLUMNS, corrected_table, printed_rows

COLUMNS = (*PAPER_ELEMENTS, *PROCESS_COLUMNS)
INPUT_SETS = {"all inputs": len(COLUMNS), "composition": len(PAPER_ELEMENTS)}
LATTICES = ("BCC", "FCC")  # the order of the paper's two phase outputs


@dataclass(frozen=True, eq=False)
class Rows:
    """Inputs, measurements and the paper's split."""

    ids: tuple[str, ...]
    columns: np.ndarray  # (rows, 30), in the table's units
    measured: dict[str, np.ndarray]  # yield and elongation (rows, 1); phase (rows, 2)
    stopped: np.ndarray  # where the elongation is known to be a lower bound
    trains: np.ndarray

    @classmethod
    def printed(cls) -> Rows:
        """The 44 rows with every error in them."""
        rows = printed_rows()
        return cls._of(
            [row["id"] for row in rows],
            [[float(row[name]) for name in COLUMNS] for row in rows],
            [(float(row["yield_mpa"]), float(row["elongation_pct"])) for row in rows],
            [row["phase"] for row in rows],
            [False] * len(rows),
        )

    @classmethod
    def corrected(cls) -> Rows:
        """The 43 corrected rows. A phase is still given by its lattices alone."""
        rows = corrected_table()
        return cls._of(
            [row.extra["row"] for row in rows],
            paper_columns(encode(rows.alloys, PAPER_ELEMENTS, rows.conditions)),
            [(row.yield_mpa, row.elongation_pct) for row in rows],
            [str(row.phase) for row in rows],
            [bool(row.lower_bounds) for row in rows],
        )

    @classmethod
    def _of(cls, ids: list, columns: list, properties: list, phases: list, stopped: list) -> Rows:
        yield_mpa, elongation_pct = np.array(properties).T[..., None]
        lattices = np.array([[name in phase for name in LATTICES] for phase in phases], float)
        measured = {"yield": yield_mpa, "elongation": elongation_pct, "phase": lattices}
        trains = np.array([not name.endswith("t") for name in ids])
        return cls(tuple(ids), np.array(columns, float), measured, np.array(stopped), trains)

    @property
    def yield_mpa(self) -> np.ndarray:
        """The measured yield of each row."""
        return self.measured["yield"][:, 0]

    @property
    def is_transition(self) -> np.ndarray:
        """The rows of 3d-metal alloys, which all hold nickel. The rest are refractory."""
        return self.columns[:, COLUMNS.index("Ni")] > 0

    def scaling(self, values: np.ndarray) -> MinMax:
        """Min-max scaling by the training rows."""
        return MinMax.of(values[self.trains])

    def scaled_inputs(self, input_set: str) -> np.ndarray:
        """All 30 inputs, or the 15 of composition, scaled."""
        columns = self.columns[:, : INPUT_SETS[input_set]]
        return self.scaling(columns).scale(columns)

    def task(self, input_set: str, target: str) -> Task:
        """What one of the paper's networks learns from."""
        targets = self.scaling(self.measured[target]).scale(self.measured[target])
        inputs = self.scaled_inputs(input_set)
        return Task(inputs.astype(np.float32), targets.astype(np.float32), self.trains)

    def in_units(self, target: str, scaled: np.ndarray) -> np.ndarray:
        """A network's outputs in the units of `target`."""
        return self.scaling(self.measured[target]).unscale(scaled)


def error_pct(predicted: np.ndarray, measured: np.ndarray) -> np.ndarray:
    """The paper's "mean error rate", over the last axis."""
    return 100 * np.mean(abs(predicted / measured - 1), axis=-1)
