import csv
import json

import pandas as pd
import pytest

import hea_design as hd

GOOD = {"id": "R1-01", "yield_mpa": 640, "elongation_pct": 31, "phase": "FCC"}


def made(record):
    return hd.Alloy(record["formula"], record["route"])


def test_the_results_sheet_is_filled_in_over_two_weeks(campaign, cli, alloys_of, files_of):
    sheet = campaign.folder / "rounds/01/results.csv"

    def record(*filled):
        with sheet.open(newline="") as file:
            rows = list(csv.DictReader(file))
        pd.DataFrame(
            [row | more for row, more in zip(rows, filled, strict=False)] + rows[len(filled) :]
        ).to_csv(sheet, index=False)
        return cli("campaign", "record", campaign.folder, sheet)

    assert "Nothing new" in record().out
    assert record({"hardness_hv": 250, "status": "partial"}, {"status": "failed"}).status == 0
    statuses = [r["status"] for r in alloys_of(campaign).values()]
    assert statuses == ["partial", "failed", "pending", "pending"]

    run = record({"yield_mpa": 640, "elongation_pct": ">31", "phase": "fcc"})
    first = alloys_of(campaign)["R1-01"]
    assert (first["status"], first["specimens"], first["hardness_hv"]) == ("complete", 1, 250)
    assert first["lower_bounds"] == ["elongation_pct"] and first["on_front"]
    assert f"640       {first['predicted_yield_mpa']:.0f} (" in run.out

    before = files_of(campaign.folder)
    assert "Nothing new" in record().out
    assert files_of(campaign.folder) == before


def test_a_result_moves_the_model_but_not_the_prediction_as_issued(campaign, alloys_of):
    issued = alloys_of(campaign)
    low = {id: 0.6 * record["predicted_yield_mpa"] for id, record in issued.items()}
    unseen = hd.Alloy("Cr15Fe45Mn15Ni25", "roll 60% > anneal 1000C 1h")
    before = campaign.model.predict([unseen])[0].yield_mpa
    result = campaign.record({"id": id, "yield_mpa": value} for id, value in low.items())
    for record in result.records():
        assert record["predicted_yield_mpa"] == issued[record["id"]]["predicted_yield_mpa"]
        assert record["updated_yield_mpa"] == pytest.approx(low[record["id"]], rel=0.15)
    assert result.lab_offsets["yield_mpa"] < -0.02
    assert campaign.model.predict([unseen])[0].yield_mpa < 0.95 * before


def test_a_new_specimen_is_a_repeat(campaign, alloys_of):
    campaign.record([GOOD, GOOD | {"specimen": "b", "yield_mpa": 660}])
    assert alloys_of(campaign)["R1-01"]["yield_mpa"] == 650
    assert [row.yield_mpa for row in campaign.model.evidence[:2]] == [640, 660]


def test_the_measured_alloy_is_learned_and_the_plan_is_kept(campaign, alloys_of):
    plan = made(alloys_of(campaign)["R1-01"])
    first = next(iter(plan.composition))
    measured = hd.Composition({**plan.composition, first: plan.composition[first] + 2})
    campaign.record([GOOD | {"measured_formula": measured, "actual_route": "roll 72%"}])
    campaign.record([{"id": "R1-01", "formula": plan.formula, "hardness_hv": 300}])
    record = alloys_of(campaign)["R1-01"]
    assert (record["planned_formula"], record["planned_route"]) == (plan.formula, str(plan.route))
    assert made(record) == campaign.model.evidence[0].alloy == hd.Alloy(measured, "roll 72%")


def test_outside_alloys_get_ids_and_their_repeats_are_kept_once(campaign, alloys_of):
    old = {"formula": "CrFeNi2", "route": "as-cast", "Sample": "=old"}
    rows = pd.DataFrame(
        [
            old | {"yield_mpa": 200},
            old | {"yield_mpa": 220},
            old | {"id": "mine", "hardness_hv": 140},
        ]
    )
    campaign.record(rows)
    again = campaign.record(rows)
    found = alloys_of(campaign)
    assert (again.records(), again.unchanged) == ([], 3)
    assert (found["X1"]["yield_mpa"], found["X1"]["specimens"], found["X1"]["Sample"]) == (
        210,
        2,
        "=old",
    )
    assert found["mine"]["hardness_hv"] == 140


def test_lost_teaches_nothing_and_a_remelt_starts_afresh(campaign, alloys_of):
    untaught = campaign.model.identity
    campaign.record([{"id": "R1-01", "status": "lost", "hardness_hv": 900, "note": "dropped"}])
    assert campaign.model.identity == untaught
    campaign.record([GOOD])
    record = alloys_of(campaign)["R1-01"]
    assert (record["status"], record["hardness_hv"]) == ("complete", None)


def test_hardness_in_a_hot_campaign_is_room_temperature_hardness(tmp_path):
    campaign = hd.Campaign.init(tmp_path, hd.Goal(test="compression", test_temp_c=800))
    campaign.record(
        [{"formula": "MoNbTiV", "route": "as-cast", "yield_mpa": 700, "hardness_hv": 440}]
    )
    learned = [
        (r.condition.test_temp_c, r.yield_mpa, r.hardness_hv) for r in campaign.model.evidence[:2]
    ]
    assert learned == [(800, 700, None), (25, None, 440)]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"id": "R1-1", "yield_mpa": 500}, "did you mean R1-01"),
        ({"id": "R2-01", "formula": "CoCrNi", "yield_mpa": 500}, "no alloy with the id"),
        ({"yield_mpa": 500}, "neither an id nor a formula"),
        ({"id": "R1-02", "yield_mpa": -5}, "yield_mpa"),
        ({"id": "R1-02", "status": "broke"}, "complete, partial, failed, lost"),
        ({"id": "R1-02", "status": "complete"}, "holds no result"),
        ({"id": "R1-02", "formula": "MoNbTaW", "yield_mpa": 900}, "check the id"),
        ({"id": "R1-01", "yield_mpa": 700}, "already has yield_mpa 640"),
        ({"id": "R1-01", "uts_mpa": 600}, "above UTS"),
        ({"formula": "CoCrFeNiPd", "yield_mpa": 400}, "no Pd"),
    ],
)
def test_one_bad_row_stops_the_whole_file(campaign, files_of, row, message):
    before = files_of(campaign.folder)
    with pytest.raises(hd.InputError, match=message):
        campaign.record([GOOD, row])
    assert files_of(campaign.folder) == before


def test_an_amendment_keeps_the_history_and_survives_the_old_file(campaign, cli, alloys_of):
    campaign.record([GOOD | {"yield_mpa": 6400}])
    run = cli(
        "campaign",
        "amend",
        campaign.folder,
        "r1-01",
        "--set",
        "yield_mpa=0.64 GPa",
        "--reason",
        "typo",
    )
    assert "yield_mpa 6400 -> 640, because: typo" in run.out
    result = campaign.record([GOOD | {"yield_mpa": 6400, "hardness_hv": 260}])
    assert "stays as amended" in result.notes[0]
    assert (alloys_of(campaign)["R1-01"]["yield_mpa"], result.records()[0]["hardness_hv"]) == (
        640,
        260,
    )
    campaign.amend("R1-01", {"hardness_hv": None})
    assert alloys_of(campaign)["R1-01"]["hardness_hv"] is None


def test_a_withdrawn_result_is_unlearned_until_it_is_restored(campaign, alloys_of):
    untaught = campaign.model.identity
    campaign.record([GOOD])
    taught = campaign.model.identity
    campaign.amend("R1-01", withdraw=True)
    campaign.record([GOOD])
    assert campaign.model.identity == untaught != taught
    assert alloys_of(campaign)["R1-01"]["status"] == "pending"
    history = campaign.amend("R1-01", restore=True)
    assert [e["event"] for e in history] == ["suggested", "recorded", "withdrawn", "restored"]
    assert campaign.model.identity == taught


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["R1-01", "--set", "yield_mpa=500"], "which specimen"),
        (["R1-01", "--specimen", "b", "--set", "yield=500"], "no field"),
        (["R1-01", "--specimen", "b", "--set", "yield_mpa=much"], "one number"),
        (["R1-01", "--specimen", "b", "--set", "uts_mpa=100"], "above UTS"),
        (["R1-01", "--set", "phase=BCC", "--withdraw"], "one at a time"),
        (["R1-02", "--withdraw"], "has no result"),
    ],
)
def test_a_bad_amendment_changes_nothing(campaign, cli, files_of, options, message):
    campaign.record([GOOD, GOOD | {"specimen": "b"}])
    before = files_of(campaign.folder)
    run = cli("campaign", "amend", campaign.folder, *options)
    assert run.status == 2 and message in run.err
    assert files_of(campaign.folder) == before


def test_status_shows_the_front_and_its_progress(campaign, cli, candidates):
    campaign.record(
        [
            GOOD,
            GOOD | {"id": "R1-02", "yield_mpa": 600, "elongation_pct": 30},
            GOOD | {"id": "R1-03", "yield_mpa": 2000, "phase": "FCC+sigma"},
        ]
    )
    campaign.suggest(2, candidates)
    campaign.record([GOOD | {"id": "R2-01", "yield_mpa": 1000, "elongation_pct": 10}])
    run = cli("campaign", "status", campaign.folder, "--no-outlook", "--format", "json")
    status = json.loads(run.out)
    assert (status["front"], status["pending"]) == (["R2-01", "R1-01"], ["R1-04", "R2-02"])
    assert [r["hypervolume"] for r in status["rounds"]] == [640 * 31, 640 * 31 + 360 * 10]
    assert [r["met"] for r in status["rounds"]] == [2, 1]
    assert "Pending: R1-04, R2-02" in cli("campaign", "status", campaign.folder, "--no-outlook").out


def test_an_alloy_outside_the_space_is_told_why_it_does_not_count(tmp_path, cli):
    campaign = hd.Campaign.init(tmp_path, hd.Goal(min_yield_mpa=300), hd.DesignSpace(exclude="Co"))
    campaign.record([{"formula": "CoCrNi", "route": "cast", "yield_mpa": 400, "El": 50}])
    said = " ".join(cli("campaign", "report", tmp_path, "--no-outlook").out.split())
    for text in (said, (tmp_path / "report.html").read_text("utf-8")):
        assert "does not count: it holds Co, which is not allowed" in text
    assert "No measured alloy meets" not in said


def test_a_phases_names_are_kept_and_may_be_added_to_its_class(campaign, alloys_of):
    row = {"id": "R1-01", "yield_mpa": 500}
    for phase in ("FCC+IM", "fcc + σ", "FCC+IM", "FCC+sigma"):
        campaign.record([row | {"phase": phase}])
    record = alloys_of(campaign)["R1-01"]
    assert (record["phase"], record["named_phases"], record["specimens"]) == (
        "FCC+IM",
        "FCC+sigma",
        1,
    )
    with pytest.raises(hd.InputError, match="amend"):
        campaign.record([row | {"phase": "FCC+L12"}])
