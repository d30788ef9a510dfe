"""Inverse design of high-entropy alloys. Names load on first use, so importing is instant."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

_HOMES = {
    "Alloy": "alloys",
    "Composition": "alloys",
    "Condition": "alloys",
    "Phase": "alloys",
    "Route": "alloys",
    "Step": "alloys",
    "weigh": "alloys.weighing",
    "InputError": "errors",
    "Dataset": "tables.dataset",
    "Measurement": "tables.dataset",
    "read_table": "tables.reader",
    "Surrogate": "models.surrogate",
    "evaluate": "models.evaluation",
    "train": "models.training",
    "DesignSpace": "design.space",
    "Goal": "design.goal",
    "explain": "design.explaining",
    "search": "design.searching",
    "tune": "design.tuning",
    "Campaign": "planning.campaign",
    "Lab": "planning.settings",
    "reproduce": "paper.reproduction",
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return list(__all__)
