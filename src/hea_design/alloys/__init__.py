"""Elements, compositions, process routes and phases."""

from hea_design.alloys.alloy import Alloy, Condition
from hea_design.alloys.composition import Composition
from hea_design.alloys.phase import Phase
from hea_design.alloys.route import Origin, Route
from hea_design.alloys.step import Cooling, Step, StepKind

__all__ = [
    "Alloy",
    "Composition",
    "Condition",
    "Cooling",
    "Origin",
    "Phase",
    "Route",
    "Step",
    "StepKind",
]
