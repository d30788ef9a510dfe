"""The problems that the search is measured on, and the measure."""

import moocore
import numpy as np

from hea_design import DesignSpace, Goal

TRANSITION = "Al,Co,Cr,Cu,Fe,Mn,Ni,Ti,V,Mo"
REFRACTORY = "Al,Cr,Hf,Mo,Nb,Ta,Ti,V,W,Zr"
BOTH = "yield,elongation"

PROBLEMS = {
    "FCC at 1500 MPa": (Goal(min_yield_mpa=1500, phase="FCC"), DesignSpace()),
    "cobalt-free FCC": (
        Goal(phase="FCC", max_density_g_cm3=8),
        DesignSpace(exclude="Co", max_elements=5, max_temp_c=1200),
    ),
    "BCC in compression": (
        Goal(min_yield_mpa=1500, phase="BCC", test="compression"),
        DesignSpace(),
    ),
    "light, at 800 °C": (
        Goal(
            min_elongation_pct=10,
            maximize="yield",
            minimize="density",
            test="compression",
            test_temp_c=800,
        ),
        DesignSpace(elements=REFRACTORY, min_elements=4),
    ),
    "as-cast and hard": (
        Goal(max_cost_usd_kg=30, maximize="hardness,elongation", test="compression"),
        DesignSpace(route="as-cast", min_elements=5, max_elements=7),
    ),
    "precipitation-hardened": (
        Goal(phase="FCC+IM", min_elongation_pct=10, maximize="uts", minimize="cost"),
        DesignSpace(elements=TRANSITION, ranges={"Al": (3, 10), "Ti": (0, 6)}, max_roll_pct=70),
    ),
    "three objectives": (
        Goal(min_yield_mpa=600, maximize=BOTH, minimize="cost"),
        DesignSpace(elements=TRANSITION, max_elements=5, steps="homogenize,roll,anneal"),
    ),
    "four objectives": (
        Goal(phase="FCC,FCC+BCC", maximize=BOTH, minimize="density,cost"),
        DesignSpace(),
    ),
}
# These two played no part in choosing the search's settings.
HELD_OUT = {
    "BCC in tension": (
        Goal(phase="BCC", min_elongation_pct=5, maximize=BOTH, minimize="density"),
        DesignSpace(elements=REFRACTORY, max_elements=5),
    ),
    "likely and cheap": (
        Goal(
            min_yield_mpa=700,
            min_elongation_pct=10,
            confidence=0.6,
            maximize="yield",
            minimize="cost",
        ),
        DesignSpace(require="Fe", exclude="Cu", max_time_h=24, step_at_pct=1),
    ),
}


def best_front(fronts: list[np.ndarray]) -> np.ndarray:
    """The points of all these fronts that none of them beats."""
    return moocore.filter_dominated(np.concatenate(fronts), maximise=True)


def hypervolume_against(best: np.ndarray):
    """Hypervolume as a share of the best front's, which is scaled to 1; the reference is 1.1."""
    ideal, span = best.max(axis=0), np.maximum(np.ptp(best, axis=0), 1e-9)

    def volume(values):
        return moocore.hypervolume((ideal - best_front([values])) / span, ref=1.1)

    whole = volume(best)
    return lambda values: volume(values) / whole if len(values) else 0.0
