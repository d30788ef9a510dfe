import json
from dataclasses import replace

import numpy as np
import pytest

import hea_design as hd

ALLOY = hd.Alloy("Co35Cr25Ni40", "homogenize 1150C 12h > roll 80% > anneal 700C 1h")


@pytest.fixture(scope="module")
def result(model):
    return hd.explain(ALLOY, model=model)


def with_more(symbol, at_pct, instead_of):
    amounts = dict(ALLOY.composition.items())
    giving = {s: x for s, x in amounts.items() if s != symbol and instead_of in (None, s)}
    for other, amount in giving.items():
        amounts[other] -= at_pct * amount / sum(giving.values())
    amounts[symbol] = amounts.get(symbol, 0) + at_pct
    return hd.Alloy(amounts, ALLOY.route)


def assert_agrees(record, slopes):
    ours = [record[name] for name in ("yield_mpa", "elongation_pct", "uts_mpa", "hardness_hv")]
    assert np.all(abs(ours - slopes) <= 0.05 * abs(slopes) + [2, 0.2, 2, 1]), record["input"]


@pytest.mark.parametrize("instead_of", [None, "Ni"])
def test_element_sensitivities_agree_with_finite_differences(model, instead_of):
    records = [
        r for r in hd.explain(ALLOY, instead_of, model=model).records() if r["kind"] == "element"
    ]
    assert {r["input"] for r in records} == set(model.elements) - {instead_of}
    for record in records:
        at_pct = 0.02 if record["value"] else 1  # an absent element gives its whole first at%
        moved = [with_more(record["input"], more, instead_of) for more in (0, at_pct)]
        assert_agrees(record, [-1, 1] @ model.predict(moved).median / at_pct)


@pytest.mark.parametrize(
    ("name", "slot", "values", "units"),
    [
        ("2 roll reduction_pct", 1, (79.9, 80.1), 0.2),
        ("3 anneal temp_c", 2, (699, 701), 0.2),
        ("3 anneal time_h", 2, (2**-0.05, 2**0.05), 0.1),
    ],
)
def test_setting_sensitivities_agree_with_finite_differences(
    model, result, name, slot, values, units
):
    steps = list(ALLOY.route)
    changed = [replace(steps[slot], **{name.split()[-1]: value}) for value in values]
    alloys = [hd.Alloy(ALLOY.composition, [*steps[:slot], s, *steps[slot + 1 :]]) for s in changed]
    record = next(record for record in result.records() if record["input"] == name)
    assert_agrees(record, [-1, 1] @ model.predict(alloys).median / units)
    assert record["yield_sd_mpa"] > 0


def test_parts_sum_to_the_yield_that_predict_gives(model, result):
    assert sum(result.parts_mpa.values()) == pytest.approx(model.predict(ALLOY)[0].yield_mpa, abs=1)


def test_the_state_follows_the_route(model, result):
    cast, _, rolled, annealed = result.steps
    assert cast["stored_strain"] == 0 < annealed["stored_strain"] + 1e-9 < rolled["stored_strain"]
    assert rolled["parts_mpa"]["cold_work"] > annealed["parts_mpa"]["cold_work"]
    as_rolled = model.predict(hd.Alloy(ALLOY.composition, ALLOY.route.steps[:2]))[0]
    assert rolled["yield_mpa"] == pytest.approx(as_rolled.yield_mpa, abs=1)


def test_the_map_holds_predictions_under_the_solidus(model, result):
    grid = result.process_map
    temp_c, roll_pct = grid["anneal_temp_c"][5], grid["roll_pct"][-2]
    route = f"homogenize 1150C 12h > roll {roll_pct}% > anneal {temp_c}C 1h"
    predicted = model.predict(hd.Alloy(ALLOY.composition, route))[0]
    assert grid["yield_mpa"][5][-2] == pytest.approx(predicted.yield_mpa, abs=1)
    assert max(grid["anneal_temp_c"]) <= predicted.solidus_c - 49


def test_a_pure_metal_has_finite_sensitivities(cli):
    out = cli("explain", "Ni", "--format", "json").out
    assert "NaN" not in out and "Ni" not in [r["input"] for r in json.loads(out)["sensitivities"]]


def test_the_papers_model_gives_sensitivities_alone(cli):
    found = json.loads(cli("explain", "CoCrFeMnNi", "--model", "paper", "--format", "json").out)
    assert "parts_mpa" not in found and len(found["sensitivities"]) == 15
    assert all(record["yield_sd_mpa"] > 0 for record in found["sensitivities"])


def test_the_table_fits_a_terminal(cli):
    text = cli("explain", "CoCrNi", "--route", "hip 1200C 207MPa 2h > homogenize 1200C 24h WQ").out
    assert "solid solution" in text and max(map(len, text.splitlines())) <= 80


def test_only_an_element_that_is_there_can_be_replaced(cli):
    run = cli("explain", "CoCrNi", "--replace", "Fe")
    assert run.status == 2 and "Co, Cr, Ni" in run.err
