import jax
import numpy as np
import pytest

import hea_design as hd
from hea_design.models.paper.inputs import paper_columns
from hea_design.tables.published.paper_table import PROCESS_COLUMNS


@pytest.fixture(scope="module")
def paper():
    return hd.Surrogate.load("paper")


def test_the_table_is_learned_with_its_phases_the_right_way_round(paper):
    for row, predicted in zip(paper.evidence, paper.predict(paper.evidence), strict=True):
        assert predicted.phase == row.phase and predicted.in_domain
        assert predicted.yield_low_mpa < row.yield_mpa < predicted.yield_high_mpa
        assert predicted.yield_high_mpa > 1.3 * predicted.yield_mpa  # its held-out errors are large


def test_an_alloy_is_supported_only_near_rows_tested_the_same_way(paper):
    alloys = [
        hd.Alloy("CoCrFeMnNi", "homogenize 1200C 48h > roll 87% > anneal 900C 1h"),
        hd.Alloy("MoNbTaW"),
    ]
    assert [p.in_domain for p in paper.predict(alloys)] == [True, False]
    assert [p.in_domain for p in paper.predict(alloys, test="compression")] == [False, True]


def test_strain_in_compression_does_not_let_an_alloy_be_rolled(paper):
    rolled = [hd.Alloy(formula, "roll 50%") for formula in ("Al0.25NbTaTiV", "CoCrFeMnNi")]
    refractory, cantor = paper.predict(rolled, test="compression").outputs.ductility_pct[:, 0]
    assert refractory < 5 < 30 < cantor


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        (["--test-temp", 800], "no test temperature"),
        (["--route", "roll 50% > anneal 800C 1h > roll 50%"], "in this order"),
        (["--route", "homogenize 1200C"], "give time_h"),
        (["--route", "forge 1000C 50%"], "write 'forge'"),
        (["--route", "roll 50% > anneal 800C 1h WQ"], "leave WQ out"),
        (["--route", "powder"], "casting"),
    ],
)
def test_what_the_inputs_cannot_express_is_refused(cli, options, reason):
    run = cli("predict", "CoCrFeNi", "--model", "paper", *options)
    assert run.status == 2 and reason in " ".join(run.err.split())


@pytest.mark.parametrize(
    ("route", "cells"),
    [
        ("anneal 900C 2h WQ", {"ht1_temp_c": 900, "ht1_time_h": 2, "water_quench": 1}),
        (
            "forge > anneal 900C 2h > age 600C 5h",
            {"forge": 1, "ht2_temp_c": 900, "ht2_time_h": 2, "ht3_temp_c": 600, "ht3_time_h": 5},
        ),
    ],
)
def test_steps_land_in_their_columns_whatever_slots_are_empty(paper, route, cells):
    inputs = paper.encode([hd.Alloy("CoCrFeNi", route)])
    names = ("steps", "settings", "known", "cooling")
    spaced = inputs._replace(**{n: np.insert(getattr(inputs, n), [0, 1], 0, 1) for n in names})
    for each in (inputs, spaced):
        found = dict(zip(PROCESS_COLUMNS, paper_columns(each)[0, 15:], strict=True))
        assert {name: value for name, value in found.items() if value} == cells


def test_gradients_are_finite_at_absent_elements(paper):
    inputs = paper.encode([hd.Alloy("CoCrNi", "roll 80%")])

    def total(fractions):
        outputs = paper.forward(paper.weights, inputs._replace(fractions=fractions))
        return sum(part.sum() for part in outputs)

    assert np.isfinite(jax.jit(jax.grad(total))(inputs.fractions)).all()


def test_one_command_rebuilds_it(cli, tmp_path):
    assert cli("reproduce", "--save-model", tmp_path / "m", "--training-steps", 50).status == 0
    rebuilt = hd.Surrogate.load(tmp_path / "m")
    cantor, refractory = rebuilt.predict([hd.Alloy("CoCrFeMnNi"), hd.Alloy("AlNbTaTiZr")])
    assert rebuilt.architecture.name == "paper" and cantor.yield_mpa < refractory.yield_mpa
