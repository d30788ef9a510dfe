"""Phase fractions at equilibrium, by pycalphad."""

import warnings
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pycalphad
from pycalphad import variables
from pyparsing import ParseException

from hea_design.alloys.phase import NamedPhase
from hea_design.alloys.step import ZERO_CELSIUS_K
from hea_design.errors import InputError
from hea_design.models.thermodynamics.databases import DATABASES, LIQUID
from hea_design.models.thermodynamics.sampling import Job
from hea_design.tables.tabular import Record

_ATMOSPHERE_PA = 101_325
_CARBIDE_FRACTION = 0.15  # a lattice with more carbon is MC or M₂C
_ORDER = 0.25  # B2's two sublattices differ by this much in some element
_UNLIKE = 0.1  # two phases of one lattice differ by this much in some element
_LATTICES = (NamedPhase.FCC, NamedPhase.BCC, NamedPhase.HCP)


@cache
def _loaded(database: str, folder: Path) -> Any:
    try:
        return pycalphad.Database.from_string(DATABASES[database].text(folder), fmt="tdb")
    except (ParseException, ValueError) as error:
        raise InputError(f"{DATABASES[database].file} does not load: {error}") from None


def equilibria(job: Job, folder: Path) -> list[Record]:
    """A row for each point that converged: at%, temperature and the share of each named phase."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of keywords that these files hold for other programs
        return list(_solved(job, _loaded(job.database, folder)))


def _solved(job: Job, database: Any) -> Iterator[Record]:
    components = [symbol.upper() for symbol in job.symbols]
    names = {p: name for p, name in DATABASES[job.database].names.items() if p in database.phases}
    phases = [p for p, name in names.items() if name != NamedPhase.CARBIDE or "C" in components]
    if "AL" not in components:  # FeCo orders too, but is reported as BCC
        phases = [phase for phase in phases if names[phase] != NamedPhase.B2]
    workspace = None
    for block in job.blocks:
        conditions = {
            variables.P: _ATMOSPHERE_PA,
            variables.N: 1,
            variables.T: block.temps_c + ZERO_CELSIUS_K,
            **{variables.X(s.upper()): np.divide(pct, 100) for s, pct in block.at_pct.items()},
        }
        workspace = workspace or pycalphad.Workspace(
            database, [*components, "VA"], phases, conditions
        )
        result = pycalphad.equilibrium(
            database,
            workspace.components,
            workspace.phases,
            conditions,
            model=workspace.models.unwrap(),
            phase_records=workspace.phase_record_factory,
        )
        symbols = [str(name).capitalize() for name in result.component.values]
        temps_k = result["T"].broadcast_like(result.GM).values
        parts = [result[name].values for name in ("Phase", "NP", "X", "Y")]
        for point in zip(*np.nonzero(np.isfinite(result.GM.values)), strict=True):
            found_names, shares, fractions, sites = (part[point] for part in parts)
            listed = zip(found_names, shares, fractions, sites, strict=True)
            found = [each for each in listed if each[0]]
            at_pct = 100 * sum(share * fractions for _, share, fractions, _ in found)
            yield {
                "formula": "".join(
                    f"{s}{pct:.2f}" for s, pct in zip(symbols, np.array(at_pct), strict=True)
                ),
                "temp_c": round(temps_k[point] - ZERO_CELSIUS_K),
                "database": job.database,
                **_shares(found, names, symbols, workspace.models),
            }


def _shares(found: list[tuple], names: dict[str, str], symbols: list[str], models: Any) -> Record:
    shares: dict[str, float] = defaultdict(float)
    first: dict[str, np.ndarray] = {}
    for phase, share, fractions, sites in sorted(found, key=lambda each: -each[1]):
        name = names[phase]
        carbon = fractions[symbols.index("C")] if "C" in symbols else 0
        if phase == "B2_BCC" and not _is_ordered(models[phase].site_fractions, sites):
            name = NamedPhase.BCC
        if name in _LATTICES and carbon > _CARBIDE_FRACTION:
            name = NamedPhase.CARBIDE
        if name in _LATTICES and abs(first.setdefault(name, fractions) - fractions).max() > _UNLIKE:
            name = NamedPhase.OTHER
        shares[name] += share
    return {str(name): round(float(shares[name]), 4) for name in (*NamedPhase, LIQUID)}


def _is_ordered(site_fractions: list[Any], sites: np.ndarray) -> bool:
    excess: dict[str, float] = defaultdict(float)
    for site, value in zip(site_fractions, sites, strict=False):
        excess[site.species.name] += {0: value, 1: -value}.get(site.sublattice_index, 0)
    return max(map(abs, excess.values())) > _ORDER
