import csv
import json
import shutil
from itertools import combinations
from pathlib import Path

import pytest

import hea_design as hd

EXAMPLES = Path(__file__).parents[2] / "campaigns"
ROUTE = "roll 80% > anneal 800C 1h"


def exchanged_at_pct(first, second):
    return sum(max(x - second.composition.get(s, 0), 0) for s, x in first.composition.items())


def near_repeats(alloys):
    pairs = combinations(alloys, 2)
    return [(a, b) for a, b in pairs if a.route == b.route and exchanged_at_pct(a, b) < 3]


def runs_in(alloys):
    return {(s.temp_c, s.time_h) for alloy in alloys for s in alloy.route if s.temp_c}


def test_the_cobalt_free_job_for_two_rounds(cli, tmp_path):
    options = """--phase FCC --exclude Co --max-elements 5 --max-density 8 --max-temp 1200
        --mass 30 --excess Mn=3 --furnace-runs 3"""
    cli("campaign", "init", tmp_path, *options.split())
    run = cli("campaign", "suggest", tmp_path, "-n", 8, "--format", "json")
    result = json.loads(run.out)
    assert (run.status, result["status"], len(result["alloys"])) == (0, "met", 8)
    first = [hd.Alloy(record["formula"], record["route"]) for record in result["alloys"]]
    with (tmp_path / "rounds/01/weigh.csv").open() as file:
        weighed = list(csv.DictReader(file))
    for alloy, record, row in zip(first, result["alloys"], weighed, strict=True):
        assert record["why"] and record["density_g_cm3"] <= 8
        assert {s: float(row[f"{s}_g"]) for s in alloy.composition} == hd.weigh(
            alloy, 30, {"Mn": 3}
        )
    assert sum(not record["in_domain"] for record in result["alloys"]) <= 2
    assert len({alloy.composition for alloy in first}) >= 5

    campaign = hd.Campaign(tmp_path)
    measured = {"yield_mpa": 450, "elongation_pct": 30, "phase": "FCC"}
    campaign.record([{"id": "R1-01", "status": "failed"}, {"id": "R1-02"} | measured])
    second = campaign.suggest().alloys
    assert len(second) == 8 and not near_repeats([*first, *second])
    assert min(exchanged_at_pct(alloy, first[0]) for alloy in second) > 2
    for batch in (first, second):
        assert len(runs_in(batch)) <= 3 and all(temp_c <= 1200 for temp_c, _ in runs_in(batch))
        assert all("Co" not in a.composition and len(a.composition) <= 5 for a in batch)


@pytest.mark.parametrize("name", ["fcc-1500", "cobalt-free", "light-refractory"])
def test_a_worked_example_goes_on_for_another_round(name, tmp_path):
    campaign = hd.Campaign(shutil.copytree(EXAMPLES / name, tmp_path / name))
    so_far = campaign.status(outlook=False).records()
    assert all("SIMULATED" in record["note"] for record in so_far)
    result, settings = campaign.suggest(3), campaign.settings
    assert (result.round, len(result.alloys)) == (2, 3)
    for alloy in result.alloys:
        assert settings.space.refusal(alloy) is None
        assert alloy.density_g_cm3 <= (settings.goal.max_density_g_cm3 or 99)
        assert alloy.goal_probability > 0.05


def test_pending_alloys_count_and_the_same_state_gives_the_same_round(
    campaign, candidates, tmp_path
):
    twin = hd.Campaign(shutil.copytree(campaign.folder, tmp_path / "twin"))
    pending = [hd.Alloy(r["formula"], r["route"]) for r in campaign.status(outlook=False).pending]
    result = campaign.suggest(4, candidates)
    assert result.records() == twin.suggest(4, candidates).records()
    assert not set(result.alloys) & set(pending) and "4 alloys that are still" in result.notes[0]


def test_a_batch_spreads_along_the_front_and_does_not_stack_on_the_best(tmp_path):
    def family(route):
        return [hd.Alloy({"Co": 33 + x, "Cr": 30, "Ni": 37 - x}, route) for x in (0, 1.5, 3, 4.5)]

    listed = family("roll 80%") + family("roll 80% > anneal 900C 1h")
    batch = hd.Campaign.init(tmp_path).suggest(2, listed).alloys
    assert batch[0].route != batch[1].route


def test_failed_is_avoided_and_lost_may_come_again(tmp_path):
    best, weak = hd.Alloy("Co35Cr30Ni35", ROUTE), hd.Alloy("Co33Fe33Ni34", "as-cast")
    beside = hd.Alloy("Co38Cr28Ni34", ROUTE)
    picked = {}
    for status in ("failed", "lost"):
        campaign = hd.Campaign.init(tmp_path / status)
        campaign.suggest(1, [best])
        campaign.record([{"id": "R1-01", "status": status}])
        picked[status] = campaign.suggest(2, [best, beside, weak]).alloys
    assert picked["failed"] == [weak, beside] and "failed" in picked["failed"][1].why
    assert picked["lost"][0] in (best, beside)
    assert best in picked["lost"] or campaign.suggest(1, [best]).alloys == [best]


def test_candidates_keep_their_columns_and_are_held_to_the_limits(cli, tmp_path):
    listed = tmp_path / "list.csv"
    listed.write_text(
        f"formula,route,Batch\nCrFeNi2,{ROUTE},a\nCoCrNi,{ROUTE},b\nMoNbTaW,,c\n"
        "FeMnNi,anneal 1150C 1h,d\n"
    )
    cli("campaign", "init", tmp_path, "--exclude", "Co", "--max-density", 9, "--max-temp", 1100)
    run = cli("campaign", "suggest", tmp_path, "--candidates", listed, "--format", "json")
    assert [(r["id"], r["Batch"]) for r in json.loads(run.out)["alloys"]] == [("R1-01", "a")]
    assert "2 of 4 candidates break a limit" in run.err and "Only 1 of 8" in run.err
    run = cli("campaign", "suggest", tmp_path, "--candidates", listed)
    assert run.status == 3 and "No round was issued" in run.err
    assert not (tmp_path / "rounds/02").exists()


def test_a_goal_out_of_reach_gives_the_nearest_misses(cli, tmp_path):
    (tmp_path / "list.csv").write_text(f"formula,route\nCoCrNi,roll 80%\nCoFeNi,{ROUTE}\n")
    cli("campaign", "init", tmp_path, "--min-yield", 3000)
    run = cli("campaign", "suggest", tmp_path, "-n", 1, "--candidates", tmp_path / "list.csv")
    assert run.status == 3 and "UNMET" in run.out and "roll 80%\n" in run.out


def test_the_outlook_falls_once_the_front_is_hard_to_beat(tmp_path, candidates):
    campaign = hd.Campaign.init(tmp_path)
    assert campaign.status(candidates).outlook["likely_to_pay"]
    campaign.record([{"formula": "HfNbTaTiZr", "yield_mpa": 3000, "elongation_pct": 120}])
    outlook = campaign.status(candidates).outlook
    assert not outlook["likely_to_pay"] and outlook["expected_gain"] < 0.05
    assert not (tmp_path / "rounds").exists()


def test_the_papers_model_runs_a_campaign_too(tmp_path):
    listed = [hd.Alloy(formula, ROUTE) for formula in ("CoCrFeNi", "CoCrFeMnNi", "C0.05CoCrNi")]
    campaign = hd.Campaign.init(tmp_path, hd.Goal(phase="FCC"), model="paper")
    result = campaign.suggest(2, listed)
    assert set(result.alloys) == set(listed[:2]) and "no C" in result.notes[0]
    (record,) = campaign.record([{"id": "R1-01", "yield_mpa": 700, "hardness_hv": 250}]).records()
    assert abs(record["updated_yield_mpa"] - 700) < abs(record["predicted_yield_mpa"] - 700)


def test_a_space_that_the_data_do_not_reach_is_surveyed(tmp_path):
    space = hd.DesignSpace(elements="Cu,Hf,Mn,W", route="as-cast")
    result = hd.Campaign.init(tmp_path, space=space, effort=0.2).suggest(3)
    assert [alloy.in_domain for alloy in result.alloys] == [False] * 3
    assert "survey" in result.notes[0] and not near_repeats(result.alloys)


def test_a_limit_that_nothing_can_meet_is_named(cli, tmp_path):
    cli(
        "campaign",
        "init",
        tmp_path,
        "--elements",
        "Co,Cr,Fe,Ni",
        "--max-density",
        5,
        "--effort",
        0.1,
    )
    run = cli("campaign", "suggest", tmp_path, "--format", "json")
    assert run.status == 3 and "max_density_g_cm3 = 5.0 blocks" in json.loads(run.out)["notes"][0]
