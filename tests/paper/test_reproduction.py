import json

import numpy as np
import pytest

import hea_design as hd
from hea_design.models.paper.network import run_networks
from hea_design.paper import published
from hea_design.paper.claims import verdict
from hea_design.paper.findings import Figure
from hea_design.paper.rows import COLUMNS, Rows, error_pct

SMALL = ("reproduce", "--seeds", 5, "--training-steps", 20)


@pytest.fixture(scope="module")
def result():
    return hd.reproduce(seeds=5, steps=500)


def test_the_papers_tables_give_its_own_mean_errors():
    rows = Rows.printed()
    for key, predicted in published.TEST_YIELDS_MPA.items():
        ours = error_pct(np.array(predicted), rows.yield_mpa[~rows.trains])
        assert ours == pytest.approx(published.ACCURACY[*key, "yield"][0], abs=0.1)


def test_the_networks_learn(result):
    figures = {figure["name"]: figure for figure in result.records()}
    assert len(figures) == len(result.figures)
    assert figures["As printed: phases right, network, all inputs"]["reproduced"] >= 7
    assert figures["Yield, network, all inputs: squared correlation"]["reproduced"] > 0.5
    assert figures["As printed: yield error, lasso, composition"]["reproduced"] == pytest.approx(
        31.8, abs=0.1
    )


def test_the_size_chosen_by_test_rows_has_their_least_error(result):
    assert result.sweep.error_pct[result.sweep.chosen["test"]] == result.sweep.error_pct.min()


def test_true_sensitivities_agree_with_finite_differences(result):
    rows, column = result.fits.rows, COLUMNS.index("Al")
    at_pct = rows.columns[:, :15]
    direction = np.eye(15)[column] - at_pct / at_pct.sum(axis=1, keepdims=True)
    moved = rows.columns.copy()
    moved[:, :15] += 0.01 * direction / direction[:, [column]]
    before, after = (
        rows.in_units(
            "yield", run_networks(result.fits.yield_networks, rows.scaling(rows.columns).scale(x))
        )[..., 0]
        for x in (rows.columns, moved)
    )
    misses = abs((after - before) / 0.01 - result.influence.true[..., column])
    assert np.quantile(misses, 0.9) < 0.1 < abs(result.influence.true[..., column]).mean()


def test_a_figure_places_the_published_value_among_the_runs():
    record = Figure("A", "b", "%", 2, [1, 2, 3, 10]).record()
    assert (record["low"], record["reproduced"], record["high"]) == (1, 2.5, 10)
    assert record["published_percentile"] == 50


def test_a_claim_holds_only_if_every_check_bears_it_out():
    assert [verdict(90, 80), verdict(90, 10), verdict(20, 0)] == ["holds", "in part", "fails"]


def test_json_is_repeatable_and_sets_published_beside_reproduced(cli):
    first, second = (cli(*SMALL, "--format", "json") for _ in range(2))
    assert first.status == 0 and first.out == second.out and "NaN" not in first.out
    figure = json.loads(first.out)["figures"][0]
    assert figure["published"] == 19.6 and figure["low"] <= figure["reproduced"] <= figure["high"]


def test_the_table_fits_a_terminal_and_gives_verdicts(cli):
    text = cli(*SMALL).out
    assert max(map(len, text.splitlines())) <= 80
    assert "Process data help the network" in text


def test_bad_options_are_refused(cli, tmp_path):
    assert cli("reproduce", "--seeds", 0).status == 2
    assert cli("reproduce", "--sweep", "--save-model", tmp_path / "m").status == 2
    with pytest.raises(hd.InputError, match="seeds"):
        hd.reproduce(seeds=float("nan"))
