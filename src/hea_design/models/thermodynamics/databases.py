"""The open databases: what each calls its phases, and where it is trusted."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from hea_design.alloys.phase import NamedPhase

LIQUID = "liquid"
_LATTICES = {
    "FCC_A1": NamedPhase.FCC,
    "BCC_A2": NamedPhase.BCC,
    "HCP_A3": NamedPhase.HCP,
    "LIQUID": LIQUID,
}


def _named(**listed: str) -> dict[str, str]:
    return _LATTICES | {
        phase: NamedPhase(name) for name, phases in listed.items() for phase in phases.split()
    }


@dataclass(frozen=True)
class Database:
    """A TDB file. Only the phases in `names` take part in an equilibrium.

    `assessed_at_pct` bounds the sum of each group of elements. Past a bound the file lacks
    compounds, so it is believed only where it finds a compound, or finds no FCC or BCC.
    """

    file: str
    names: Mapping[str, str]
    assessed_at_pct: Mapping[str, float] = field(default_factory=dict)
    silent_on: tuple[NamedPhase, ...] = ()
    edits: tuple[tuple[str, str], ...] = ()  # a pattern, and what takes its place

    def text(self, folder: Path) -> str:
        """The file, with our edits."""
        text = (folder / self.file).read_text(encoding="utf-8", errors="replace")
        for pattern, replacement in self.edits:
            text = re.sub(pattern, replacement, text)
        return text


def _parameter(name: str, value: str) -> tuple[str, str]:
    return rf"(PARAMETER {re.escape(name)} 273.00 )[^;]*", rf"\g<1>{value}"


NICKEL = Database(
    "mc_ni_v2.034.pycalphad.tdb",
    _named(
        L12="GAMMA_PRIME",
        B2="NIAL",
        sigma="SIGMA MU_PHASE D_NIMO",
        Laves="LAVES LAV_C14",
        carbide="M23C6 M7C3 M6C M3C2 WC",
        other="ETA DELTA NITI2 NI5HF NI7HF2 CO3MO CO3V COV3",
    ),
    assessed_at_pct={
        "Ti Nb Zr Hf": 12,
        "Zr": 0.3,
        "Hf": 3,
        "Mo W": 15,
        "V": 10,
        "Al": 25,
        "Mn": 25,
        "Cr": 35,
        "Cu": 30,
    },
    edits=(
        # As in the database's version 2.036.
        _parameter("G(ETA,CO:AL;0)", "+30000+3*GHSERCO#+GHSERAL#"),
        _parameter("G(ETA,CO:CR;0)", "+30000+3*GHSERCO#+GHSERCR#"),
        _parameter("G(ETA,CO:TI;0)", "-100000+24*T+3*GHSERCO#+GHSERTI#"),
        # As in Choi et al. The file's own liquid melts CoNiV under 800 °C.
        _parameter("L(LIQUID,CO,FE,NI;0)", "+1e-8"),
        _parameter("L(LIQUID,NI,V;0)", "-51927+14.99*T"),
        _parameter("L(LIQUID,NI,V;1)", "+1e-8"),
        # Mo and W on the Ni sites of γ′ make a false L1₂ in Co-Cr-Mo-Ni.
        ("CO,CR,FE,HF,MO,NB,NI%,SI,TI,W,ZR :", "CO,CR,FE,HF,NB,NI%,SI,TI,ZR :"),
        (r"PARAMETER [GL]\(GAMMA_PRIME,[^:]*:[^;]*\b(MO|W)\b[^!]*!", ""),
    ),
)
VANADIUM = Database(
    "Co-Cr-Fe-Ni-V_choi2019.tdb",
    _named(sigma="SIGMA HIGH_SIGMA", other="COV3 M3V NI2V NI2V7"),
)
CANTOR = Database(
    "mpea-02b.tdb",
    _named(
        B2="B2_BCC",
        sigma="SIGMA_D8B HIGH_SIGMA",
        carbide="M23C6_D84 M7C3_D101 CEMENTITE_D011 CR3C2_D510",
        other="CBCC_A12 CUB_A13 CR3MN5 AL8CR5_D810 AL8MN5_D810 AL3NI2_D513 AL5CO2_D811 GRAPHITE_A9",
    ),
    silent_on=(NamedPhase.L12,),  # its model of four sublattices is too slow to use
)
REFRACTORY = Database("CrHfMoNbTaTiVWZr.tdb", _named(Laves="LAVES_C14 LAVES_C15 LAVES_C36"))
DATABASES = {"nickel": NICKEL, "vanadium": VANADIUM, "cantor": CANTOR, "refractory": REFRACTORY}
