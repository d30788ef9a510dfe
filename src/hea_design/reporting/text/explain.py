"""One prediction, taken apart."""

from itertools import chain
from typing import TYPE_CHECKING

from hea_design.alloys.properties import PROPERTIES
from hea_design.reporting.text.alloys import aligned, alloy_table, wrapped
from hea_design.tables.phrases import figure, named_phases
from hea_design.tables.tabular import Record

if TYPE_CHECKING:
    from hea_design.design.explain.explanation import Explanation


def explain_text(result: Explanation) -> str:
    record = result.prediction.records()[0]
    blocks = [alloy_table([record])]
    if result.parts_mpa:
        blocks += [_parts(result.parts_mpa), _steps(result.steps)]
    if "phase_presence" in record:
        blocks += [_phases(result.steps)]
    return "\n\n".join([*blocks, _sensitivities(result, record["phase"])])


def _block(title: str, rows: list[list[str]]) -> str:
    return "\n".join([*wrapped(title, hanging=0), *(f"  {line}" for line in aligned(rows))])


def _parts(parts_mpa: dict[str, float]) -> str:
    total = sum(map(abs, parts_mpa.values()))
    rows = [
        [name.replace("_", " "), f"{mpa:5.0f}", "#-"[mpa < 0] * round(40 * abs(mpa) / total)]
        for name, mpa in parts_mpa.items()
    ]
    return _block("Parts of the yield strength, MPa", rows)


def _steps(steps: list[Record]) -> str:
    rows = [["", "yield", "elong.", "strain", "recryst.", "grain µm", "precip."]]
    for step in steps:
        properties = [figure(step[name]) for name in ("yield_mpa", "elongation_pct")]
        state = [f"{step['stored_strain']:.2f}", f"{step['recrystallised']:.0%}"]
        state += [figure(step["grain_size_um"]), f"{step['precipitated']:.0%}"]
        rows.append([step["step"], *properties, *state])
    return _block("After each step", rows)


def _phases(steps: list[Record]) -> str:
    lines = (wrapped(f"{step['step']}: {named_phases(step)}", "  ") for step in steps)
    return "\n".join(["Phases after each step", *chain.from_iterable(lines)])


def _sensitivities(result: Explanation, phase: str) -> str:
    names = result.model.properties
    rows = [
        ["", *(PROPERTIES[name].label for name in names), phase],
        ["", *(PROPERTIES[name].unit for name in names), "odds"],
    ]
    for record in result.sensitivities:
        cells = [
            f"{_short(record[name], '+')} ±{_short(record[PROPERTIES[name].field('sd')])}"
            for name in names
        ]
        odds = _short(100 * record["likeliest_phase_probability"], "+") + "%"
        rows.append([_label(record) + " *" * (not record["in_domain"]), *cells, odds])
    giving = f"in place of {result.replace}" if result.replace else "as the others give way"
    title = f"Sensitivities, ± the ensemble's spread. Elements are per at%, {giving}."
    outside = not all(record["in_domain"] for record in result.sensitivities)
    return _block(title, rows) + "\n* The data do not support a move this way." * outside


def _label(record: Record) -> str:
    if record["kind"] == "element":
        return record["input"]
    per = "time x2" if record["per"] == "doubling" else f"+{record['per']}"
    return f"{record['input'].split()[1]} {per}"


def _short(value: float, sign: str = "") -> str:
    return f"{value:{sign}z.{0 if abs(value) >= 9.95 else 1}f}"
