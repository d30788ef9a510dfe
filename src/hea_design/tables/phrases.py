"""Fields of a record in words, the same on a terminal, in a spreadsheet and on a page."""

from collections.abc import Mapping

from hea_design.alloys.alloy import is_room_temperature
from hea_design.alloys.phase import NamedPhase
from hea_design.alloys.properties import PROPERTIES, bound_names
from hea_design.tables.dataset import NAMED
from hea_design.tables.tabular import Record

_LIKELY, _POSSIBLE = 0.5, 0.1
_SAME_AT_PCT, _CLOSE_ROUTE = 0.55, 0.4
_DESCRIPTORS = {
    "vec": "VEC {:.2f}",
    "delta_pct": "δ {:.1f} %",
    "mixing_enthalpy_kj_mol": "ΔHmix {:.1f} kJ/mol",
    "mixing_entropy_j_mol_k": "ΔSmix {:.1f} J/(mol K)",
    "omega": "Ω {:.1f}",
    "melting_c": "mean melting point {:.0f} °C",
    "youngs_modulus_gpa": "E {:.0f} GPa",
}


def figure(value: float) -> str:
    """A property, with no more digits than a test resolves."""
    return f"{value:.1f}" if abs(value) < 9.95 else f"{value:.0f}"


def per_cent(probability: float) -> str:
    """A probability, which is never rounded to certainty."""
    return (
        "<1%" if probability < 0.005 else ">99%" if probability >= 0.995 else f"{probability:.0%}"
    )


def interval(record: Record, name: str, prefix: str = "") -> str:
    """A predicted property, as in `620 (410-930)`."""
    low, high = (figure(record[prefix + bound]) for bound in bound_names(name))
    return f"{figure(record[prefix + name])} ({low}-{high})"


def predicted_value(record: Record, name: str) -> str:
    """A predicted property with its name and unit, as in `yield 620 (410-930) MPa`."""
    return f"{PROPERTIES[name].label} {interval(record, name)} {PROPERTIES[name].unit}"


def likeliest_phase(record: Record) -> str:
    """The predicted phase, with its probability where the record has one."""
    odds = record.get("phase_probability")
    return f"{record['phase']} {per_cent(odds[record['phase']])}" if odds else record["phase"]


def phase_odds(record: Record) -> str:
    """Each class that has a chance of 1 % or more, likeliest first."""
    ranked = sorted(record["phase_probability"].items(), key=lambda item: -item[1])
    return ", ".join(f"{phase} {per_cent(chance)}" for phase, chance in ranked if chance >= 0.01)


def named_phases(record: Record) -> str:
    """The phases that are more likely than not, then the possible: `FCC + L1₂, sigma 12%`."""
    presence = record.get("phase_presence") or {}
    likely = " + ".join(NamedPhase(name).label for name, p in presence.items() if p >= _LIKELY)
    ranked = sorted(presence.items(), key=lambda item: -item[1])
    possible = [
        f"{NamedPhase(n).label} {per_cent(p)}" for n, p in ranked if _POSSIBLE <= p < _LIKELY
    ]
    return ", ".join(filter(None, [likely, *possible]))


def descriptors(record: Record) -> str:
    """As in `VEC 8.33, δ 1.35 %`, less any that is undefined."""
    values = record["descriptors"]
    return ", ".join(
        text.format(values[name]) for name, text in _DESCRIPTORS.items() if values[name] is not None
    )


def measured_phases(record: Record, prefix: str = "") -> str | None:
    """The phases that were seen, by name where they have one."""
    return record.get(prefix + NAMED) or record.get(prefix + "phase")


def measured_figure(record: Record, name: str, prefix: str = "") -> str:
    """A measured property, behind `>` if its test was stopped."""
    return ">" * (name in (record.get("lower_bounds") or ())) + figure(record[prefix + name])


def measured_values(record: Record, prefix: str = "") -> str:
    """What was measured, as in `yield 500 MPa, elongation >50 %, FCC`."""
    parts = [
        f"{each.label} {measured_figure(record, name, prefix)} {each.unit}"
        for name, each in PROPERTIES.items()
        if record.get(prefix + name) is not None
    ]
    return ", ".join(filter(None, [*parts, measured_phases(record, prefix)]))


def own_fields(record: Record) -> list[str]:
    """The user's own columns, which stand before the formula."""
    return list(record)[: list(record).index("formula")]


def unusual_test(record: Record) -> str:
    """The test of a record, unless it is tension at room temperature."""
    test, temp_c = record.get("test", "tension"), record.get("test_temp_c", 25)
    return "" if test == "tension" and is_room_temperature(temp_c) else f"{test} at {temp_c:g}C"


def measured_alloy(record: Record, with_source: bool = True) -> str:
    """A measured alloy in one line: recipe, test, results and source."""
    recipe = ", ".join(filter(None, [record["formula"], record.get("route"), unusual_test(record)]))
    source = f" [{record['source']}]" if with_source and record.get("source") else ""
    return ": ".join(filter(None, [recipe, measured_values(record)])) + source


def nearness(record: Record) -> str:
    """How near one of an alloy's `nearest` is, as in `3 at% away, like route`."""
    at_pct = record["distance_at_pct"]
    alloy = "same composition" if at_pct < _SAME_AT_PCT else f"{at_pct:.0f} at% away"
    return f"{alloy}, {'close' if record['route_distance'] < _CLOSE_ROUTE else 'like'} route"


def duration(time_h: float) -> str:
    """A holding time, in minutes if it is under an hour."""
    return f"{time_h:.4g} h" if time_h >= 1 else f"{60 * time_h:.3g} min"


def lab_offsets_text(offsets: Mapping[str, float]) -> str:
    """How far a lab's results lie from the literature's, as in `yield -12 %, UTS +3 %`."""
    return ", ".join(
        f"{PROPERTIES[name].label} {round(100 * share):+d} %" for name, share in offsets.items()
    )
