"""Which column of a table holds what."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from hea_design.alloys import Composition, Phase
from hea_design.alloys.properties import APART_FROM_TEST, PROPERTIES, RANGES, bound_names
from hea_design.alloys.series import variables_in
from hea_design.errors import InputError, Option
from hea_design.tables.reading.cells import Cell
from hea_design.tables.reading.columns import (
    by_cells,
    elements,
    lookalikes,
    process,
    results,
    series,
    stated_units,
)
from hea_design.tables.reading.columns.column import COMPUTED, IGNORE, SOURCES, UNIT, Column
from hea_design.tables.reading.columns.headers import OBSERVED, Meaning, meaning_of, unit_in
from hea_design.tables.reading.free_text import Statement, remarks_in, stated
from hea_design.tables.reading.units import is_converted

_FIELD_HINT = (
    "use formula, route, an element such as 'Al wt%', a setting such as anneal_temp_c, "
    f"{', '.join(RANGES)}, phase, test, test_temp_c, source, or ignore"
)
# What the tool's own outputs add to an alloy: figures, and words that may name a step.
_COMPUTED = re.compile(
    "|".join(name for column in PROPERTIES for name in bound_names(column))
    + r"|(phase|goal)_probability|phase_presence"
    r"|meets_goal|misses|warning|in_domain|unsupported|nearest|density_g_cm3|cost_usd_kg"
    r"|solidus_c|descriptors"
)
_COMMENTARY = ("why", "change", "not_counted", "property")
_MAY_REPEAT = ("", "formula", "label", "route", COMPUTED, UNIT, *SOURCES, *OBSERVED)

Headings = dict[str, Statement]  # the text around a table, by where it stands


class OwnField(NamedTuple):
    """A column that the caller reads itself, found by its name or else by these patterns."""

    name: str
    headers: str | None = None
    cells: str | None = None


def key_of(header: str) -> str:
    """A header without the differences of case and spacing."""
    return " ".join(header.split()).casefold()


def name_columns(
    columns: list[Column], mapping: Mapping[str, str], own: Sequence[OwnField]
) -> None:
    """Give each column the meaning that the user or its header gives it."""
    wanted = {key_of(str(header)): str(field) for header, field in mapping.items()}
    if absent := [h for h in mapping if key_of(str(h)) not in {key_of(c.name) for c in columns}]:
        named = ", ".join(column.header for column in columns if column.header)
        raise InputError(Option("columns"), f" names {absent[0]!r}, but the columns are: {named}")
    own_names = {field.name.replace("_", " "): field.name for field in own}
    for column in columns:
        column.is_mapped = key_of(column.name) in wanted
        name = wanted.get(key_of(column.name), column.header)
        if own_name := own_names.get(key_of(name.replace("_", " "))):
            column.meaning = Meaning(f"own:{own_name}")
        elif not column.is_mapped:
            column.meaning = meaning_of(name)
            column.has_own_unit = column.unit is not None or bool(re.search(r"\bhv", name.lower()))
        elif key_of(name) != IGNORE:
            _map(column, name)
    for field in own:
        _find_own(columns, field)


def settle(
    columns: list[Column], rows: Sequence[list[Cell]], headings: Headings, own: Sequence[OwnField]
) -> list[str]:
    """Resolve what the headers leave open, given the first `rows`.

    A column that stays unclear gets its `problem`. A heading that is about none of its columns
    joins the `headings`. Gives notes on the units that were taken from outside a header.
    """
    _set_predictions_aside(columns)
    _take_notes_from_header(columns, headings)
    for column in columns:
        if not column.is_mapped and _is_only_a_namesake(column):
            column.meaning = None
    results.settle_iso_elongation(columns)
    process.settle_stages(columns)
    process.settle_recrystallization(columns)
    process.refuse_unclear_order(columns)
    series.settle_variables(columns)
    elements.settle_symbols(columns, rows)
    if not any(c.is_element or c.share_read_by(_many_metals) > 0.5 or _names(c) for c in columns):
        elements.settle_masses(columns)
    _choose_formula(columns)
    process.settle_route_texts(columns)
    _drop_repeated(columns)
    by_cells.adopt(columns)
    _apply_groups(columns, headings)
    notes = stated_units.settle_units(columns, headings)
    elements.settle_basis(columns)
    elements.refuse_total_mass(columns, rows)
    results.settle_results(columns, headings.values())
    lookalikes.refuse_lookalikes(columns, [field.name for field in own])
    stated_units.refuse_doubtful_units(columns)
    return notes


def _map(column: Column, name: str) -> None:
    """`Rp at 800 °C (GPa)=yield_mpa` is still in GPa, and still at 800 °C."""
    meaning = meaning_of(name)
    if meaning is None:
        column.refuse(f"is mapped to {name}, but there is no such field; {_FIELD_HINT}")
        return
    statement = stated(re.sub(r"0[.,]2 ?%", "", column.header))
    unit = unit_in(statement.without("value"))
    keeps_unit = bool(unit and meaning.takes(unit) and not (unit == "%" and meaning.unit))
    meaning = meaning._replace(unit=unit) if keeps_unit else meaning
    is_told = meaning.test_temp_c is not None or meaning.route is not None
    if not is_told and lookalikes.refuse_unclear_result(column, meaning.field):
        return
    column.meaning = meaning.under(statement) or (
        meaning if is_told or not statement.names_test else None
    )
    if column.meaning is None:
        column.refuse("does not say clearly how it was tested", f"{name} at 800C", f"{name} at 25C")
    column.has_own_unit = keeps_unit or is_converted(meaning.unit, meaning.quantity or "amount")


def _find_own(columns: list[Column], field: OwnField) -> None:
    def has_its_header(column: Column) -> bool:
        return bool(
            field.headers and re.fullmatch(field.headers, re.sub(r"[\W_]", "", column.header), re.I)
        )

    def has_its_cells(column: Column) -> bool:
        return any(field.cells and re.match(field.cells, str(c), re.I) for c in column.sample)

    free = [c for c in columns if not c.is_mapped and c.field in ("", "label")]
    found = [*filter(has_its_cells, free), *filter(has_its_header, free)]
    if found and all(column.field != f"own:{field.name}" for column in columns):
        found[0].meaning = Meaning(f"own:{field.name}")


def _set_predictions_aside(columns: list[Column]) -> None:
    """In the tool's own output, `yield_mpa` is a prediction, and must not be learned from."""
    headers = [column.header.lower() for column in columns]
    predicted = {"phase"} if "phase_probability" in headers else set()
    predicted |= {name for name in PROPERTIES if set(bound_names(name)) <= set(headers)}
    is_output = "formula" in headers and bool(predicted or "goal_probability" in headers)
    for column, header in zip(columns, headers, strict=True):
        is_map = column.field == "formula" and any(str(c).startswith('{"') for c in column.sample)
        is_computed = predicted and (header in predicted or _COMPUTED.fullmatch(header))
        if is_map or (is_computed and not column.is_mapped):
            column.meaning = Meaning(COMPUTED)
        elif is_output and not (column.meaning or column.problem):
            # The user's own columns were settled when the output was made.
            column.is_mapped |= column.index < headers.index("formula") or header in _COMMENTARY


def _take_notes_from_header(columns: list[Column], headings: Headings) -> None:
    """A statement that stands in the header's row, over no cells, is a title."""
    for left, column in pairwise(columns):
        is_step = column.meaning and column.meaning.settings and column.field.endswith(".step")
        statement = stated(column.header)
        for remark in remarks_in(column.header) if column.is_unknown and column.sample else ():
            if remark.is_of_all_rows:  # `Notes (all stresses in ksi)`
                headings[f"the header {column.header!r}"] = remark
        if column.sample or not statement or not (column.is_unknown or is_step):
            continue
        is_sentence = re.search(r"(?i)\b(all|note|are|were)\b", column.header) or (
            statement.is_all and re.search(r"(?i)\b(in|at|tested)\b", column.header)
        )
        if is_sentence or not (left.header or left.sample):
            headings[f"the header {column.header!r}"] = statement
            column.meaning, column.is_mapped = None, True


def _choose_formula(columns: list[Column]) -> None:
    """One column is the formula, and one may be its analysis. The others are labels."""
    named = [column for column in columns if column.field in ("formula", "label")]
    has_elements = any(column.is_element for column in columns)
    if not has_elements and not any(c.is_mapped or c.share_read_by(_alloy) for c in named):
        unknown = (column for column in columns if column.is_unknown and column.holds_text)
        named += [c for c in unknown if c.share_read_by(_many_metals) > 0.5]

    def rank(column: Column) -> tuple[bool, ...]:
        is_exact = bool(column.sample) and column.header.lower() == "formula"
        return (
            column.is_mapped,
            is_exact,
            column.share_read_by(_alloy) > 0,
            column.field == "formula",
        )

    measured = [c for c in named if not elements.is_nominal(c) and c.share_read_by(_alloy)]
    best = max((column for column in named if column not in measured), key=rank, default=None)
    is_backed = best and (best.share_read_by(_alloy) or not measured)  # and no mere name
    chosen = [*measured[:1], best if is_backed else None]
    if best and best.is_mapped:
        chosen = [best]
    for column in named:
        is_formula = column.field == "formula" or not has_elements or column.share_read_by(_alloy)
        is_chosen = column in chosen and is_formula
        column.meaning = Meaning("formula", column.unit) if is_chosen else None
        if best and not (is_chosen or best.is_mapped) and _starts_another_table(column, best):
            column.refuse("names other alloys: give each table a sheet of its own")


def _starts_another_table(column: Column, formula: Column) -> bool:
    first, second = (re.sub(r"[\W\d_]", "", each.header.lower()) for each in (column, formula))
    return first == second and column.sample != formula.sample and column.share_read_by(_alloy) > 0


def _names(column: Column) -> bool:
    return column.field in ("formula", "label") and column.share_read_by(_alloy) > 0


def _alloy(text: str) -> None:
    if not variables_in(text) and len(Composition(text)) < 2:
        raise InputError("a name such as B2")


def _many_metals(text: str) -> None:
    if sum(len(symbol) > 1 for symbol in Composition(text)) < 3:
        raise InputError("an abbreviation such as BCC")


def _is_only_a_namesake(column: Column) -> bool:
    """Whether a vague header's cells show it to mean something else, as 1, 2, 3 under `Test` do."""
    header, cells = column.header.lower(), [str(cell) for cell in column.sample]
    if header == "test":
        return bool(cells) and all(re.search(r"\d", c) and not stated(c) for c in cells)
    if header in ("st", "sht") or (header == "ann" and column.bare_numbers()):
        return not any(process.DONE.fullmatch(c) or stated(c).loose for c in cells)
    if header == "source":  # of the value, and no paper
        return any(re.fullmatch(r"(?i)exp(eriment(al)?)?\.?|measured", c) for c in cells)
    if header == "solution":
        is_etchant = (re.search(r"[A-Z]\w*[A-Z]|acid|water", c) and not stated(c) for c in cells)
        return any(is_etchant) and not any(map(process.DONE.fullmatch, cells))
    return (
        header.endswith("microstructure") and bool(cells) and not column.share_read_by(Phase.parse)
    )


def _drop_repeated(columns: list[Column]) -> None:
    """Of two columns for one field, keep the one that is mapped, or else the one that is filled."""
    seen: dict[str, Column] = {}
    for column in sorted(columns, key=lambda column: (not column.is_mapped, not column.sample)):
        first = seen.setdefault(column.field, column)
        if first is column or column.is_element or column.field in _MAY_REPEAT:
            continue
        if column.sample and column.is_mapped == first.is_mapped:
            column.refuse_as_twin(first)
        else:
            column.meaning, column.is_mapped = None, True


def _apply_groups(columns: list[Column], headings: Headings) -> None:
    """Give the columns under a heading what it says of their test, process and unit."""
    for group in dict.fromkeys(column.group for column in columns):
        statement, under = stated(group), [column for column in columns if column.group == group]
        if not (statement or statement.loose):
            continue
        is_used = stated_units.apply_units(under, statement)
        for column in under:
            is_apart = (
                column.field in APART_FROM_TEST and statement.tests
            )  # it only stands next to them
            is_about = column.field in OBSERVED or (
                "." in column.field and not statement.names_test
            )
            if column.meaning and is_about and not is_apart:
                is_used, field = True, column.field
                if meaning := column.meaning.under(statement):
                    column.meaning = meaning
                elif column.meaning.test_temp_c is None and column.meaning.route is None:
                    options = (f"{field} at 800C", f"{field} after anneal 800C 1h", IGNORE)
                    column.refuse(f"stands under {group!r}, which is not clear", *options)
        if not is_used and any(column.meaning for column in under):
            headings[f"the heading {group!r}"] = statement
        elif statement.scale:
            headings[f"the heading {group!r}"] = Statement(group, scale=statement.scale)
