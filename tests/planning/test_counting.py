"""One measurement counts once, through re-saved sheets, corrections and merges in git."""

import json
import re
import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hea_design as hd
from hea_design.models.storage.folder import SHIPPED
from hea_design.planning.store.folder import changing, reading
from hea_design.planning.store.recording.recorder import Recorder
from hea_design.planning.store.recording.results_file import results_table

OLD = {"formula": "CrFeNi", "route": "as-cast"}
FIRST = {"id": "R1-01"}


def record(folder, rows):
    """`Campaign.record`, without the model's opinion of the results."""
    with changing(folder) as ledger:
        elements = ["Al", "Co", "Cr", "Fe", "Mn", "Ni", "V"]
        Recorder(ledger, hd.Campaign(folder).settings, elements, results_table(rows)).take()


def learned(folder):
    rows = reading(folder).training_rows(hd.Condition())
    return sorted((row.alloy.formula, row.yield_mpa) for row in rows if row.yield_mpa)


def yields(folder):
    return sorted(value for _, value in learned(folder))


def journal(folder):
    path = folder / "journal.jsonl"
    return path.read_text("utf-8").splitlines() if path.exists() else []


def merge(ours, theirs):
    """What git's union merge leaves in both."""
    own = journal(ours)
    shared = next(
        (n for n, (a, b) in enumerate(zip(own, journal(theirs), strict=False)) if a != b), None
    )
    lines = own + journal(theirs)[len(own) if shared is None else shared :]
    for folder in (ours, theirs) if lines else ():
        (folder / "journal.jsonl").write_text("\n".join([*lines, ""]), "utf-8")


@pytest.fixture
def branches(campaign, tmp_path):
    return campaign.folder, shutil.copytree(campaign.folder, tmp_path / "branch")


@pytest.mark.parametrize(
    ("first", "again"),
    [
        (FIRST | {"specimen": "01"}, FIRST | {"specimen": 1}),
        (FIRST | {"specimen": "01"}, FIRST | {"specimen": "1.0"}),
        (FIRST | {"specimen": "a"}, {"id": "r1-01", "specimen": "A"}),
        (FIRST | {"specimen": "1-2"}, FIRST | {"specimen": "02-Jan"}),
        (FIRST, FIRST | {"specimen": "a", "hardness_hv": 200}),
        (FIRST, {"Sample ID": "R1-01"}),
        (FIRST, {"Sample": "R1-01", "yield_mpa": 520.5}),
        (FIRST, FIRST | {"specimen": "a", "yield_mpa": 520.5}),
        (OLD, OLD | {"id": "mine", "yield_mpa": 520}),
        (OLD, OLD | {"id": "mine"}),
        (OLD, OLD | {"id": "mine", "specimen": "a"}),
        (OLD, OLD | {"specimen": "a"}),
        (OLD | {"id": "007"}, OLD | {"id": 7}),
        ({"formula": "CrFeNi"}, OLD),
        (OLD | {"route": "anneal"}, OLD | {"route": "anneal 800C 1h"}),
    ],
)
def test_a_row_that_comes_back_changed_counts_once(campaign, first, again):
    first, again = ({"yield_mpa": 520.46} | row for row in (first, again))
    for row in (first, again, first, again):
        record(campaign.folder, [row])
        assert yields(campaign.folder) == [520.46]
    assert len(list(reading(campaign.folder))) == 4 + ("formula" in first)
    if "1-2" not in first.values():
        with pytest.raises(hd.InputError, match=r"520.46, not 250.*campaign amend"):
            record(campaign.folder, [again | {"yield_mpa": 250}])


def test_a_corrected_row_with_no_id_points_to_amend(campaign):
    rows = [OLD | {"yield_mpa": value} for value in (200, 2100)]
    record(campaign.folder, rows)
    rows[1]["yield_mpa"] = 210
    with pytest.raises(hd.InputError, match=r"X1 2 already has yield_mpa 2100.*campaign amend"):
        record(campaign.folder, rows)
    campaign.amend("X1", {"yield_mpa": 210}, specimen="02")
    record(campaign.folder, [OLD | {"yield_mpa": 230}, *reversed(rows)])
    record(campaign.folder, [OLD | {"yield_mpa": 90, "test_temp_c": 800}])
    assert yields(campaign.folder) == [90, 200, 210, 230]


def test_a_corrected_route_in_the_same_file_points_to_amend(campaign, tmp_path):
    (tmp_path / "lab.csv").write_text("formula,route,YS\nCrFeNi,anneal 80C,210")
    record(campaign.folder, tmp_path / "lab.csv")
    (tmp_path / "lab.csv").write_text("formula,route,YS\nCrFeNi,anneal 800C,210")
    with pytest.raises(hd.InputError, match="correct that route"):
        record(campaign.folder, tmp_path / "lab.csv")


THREE = {"yield_mpa": 213, "elongation_pct": 41, "hardness_hv": 152}
OTHER = {"formula": "CoNiV", "route": "as-cast", "yield_mpa": 600}


@pytest.mark.parametrize(
    ("first", "again", "amended"),
    [
        (OLD | {"yield_mpa": 2100}, {"id": "M1", "yield_mpa": 210}, "yield_mpa"),
        (OLD | {"yield_mpa": 2100}, {"specimen": "a", "yield_mpa": 210}, "yield_mpa"),
        ({"formula": "CrFeNi", "yield_mpa": 201}, OLD | {"yield_mpa": 210}, "yield_mpa"),
        (FIRST | THREE, {"specimen": "a", "yield_mpa": 231}, "yield_mpa"),
        (FIRST | {"yield_mpa": 210}, {"specimen": "a", "yield_mpa": 210.4}, "yield_mpa"),
        (OLD | THREE, {"formula": "CrFeNi3"}, "formula"),
        (OLD | {"yield_mpa": 210}, {"test_temp_c": 600}, "test_temp_c"),
        (OLD | {"yield_mpa": 210}, {"test": "compression"}, "test"),
    ],
)
def test_an_edited_row_stops_and_either_advice_works(branches, first, again, amended):
    edited = first | again
    for folder in branches:
        record(folder, [first])
        with pytest.raises(hd.InputError, match=r"campaign amend.*keep the earlier row"):
            record(folder, [edited])
    hd.Campaign(branches[0]).amend(first.get("id", "X1"), {amended: again[amended]})
    record(branches[0], [edited])
    assert learned(branches[0]) == [
        (hd.Alloy(made(branches[0], edited)).formula, edited["yield_mpa"])
    ]
    record(branches[1], [first, edited])
    assert yields(branches[1]) == sorted([first["yield_mpa"], edited["yield_mpa"]])


def made(folder, row):
    return row.get("formula") or reading(folder)[row["id"]].planned.formula


def test_a_small_correction_is_seen_in_a_sheet_that_gains_names(campaign):
    record(campaign.folder, [FIRST | {"yield_mpa": 500}, OTHER])
    with pytest.raises(hd.InputError, match="it may be R1-01"):
        record(
            campaign.folder, [r | {"specimen": "a"} for r in (FIRST | {"yield_mpa": 510}, OTHER)]
        )
    record(campaign.folder, [FIRST | {"specimen": "b", "yield_mpa": 510}])
    assert yields(campaign.folder) == [500, 510, 600]


def test_a_sheet_of_renamed_specimens_stops_but_an_equal_repeat_counts(campaign):
    def specimens(**values):
        return [FIRST | {"specimen": name, "yield_mpa": value} for name, value in values.items()]

    record(campaign.folder, specimens(a=500, b=520))
    with pytest.raises(hd.InputError, match="R1-01 a under another name"):
        record(campaign.folder, specimens(T1=500, T2=520))
    record(campaign.folder, specimens(c=500, d=530))
    assert yields(campaign.folder) == [500, 500, 520, 530]


@pytest.mark.parametrize("decimals", [0, 1])
def test_repeats_with_no_ids_may_be_sorted_and_rounded(campaign, decimals):
    values = [round(200 + 0.037 * n, 3) for n in range(200)]
    record(campaign.folder, [OLD | {"yield_mpa": value} for value in values])
    record(campaign.folder, [OLD | {"yield_mpa": round(v, decimals)} for v in reversed(values)])
    assert yields(campaign.folder) == values


def test_a_result_that_gains_an_id_keeps_its_route(campaign):
    record(campaign.folder, [OLD | {"yield_mpa": 210}])
    record(campaign.folder, [{"id": "M1", "formula": "CrFeNi", "yield_mpa": 210}])
    assert reading(campaign.folder)["M1"].made() == hd.Alloy("CrFeNi", "as-cast")


def test_rows_that_a_users_own_column_names_apart_are_repeats(campaign):
    for name, value in (("S1", 200), ("S2", 220)):
        record(campaign.folder, [OLD | {"Sample": name, "yield_mpa": value}])
    assert yields(campaign.folder) == [200, 220]


def test_a_mean_and_a_spread_are_no_specimens(campaign):
    rows = {"1": 500, "2": 540, "mean": 520, "SD": 3}
    record(campaign.folder, [FIRST | {"specimen": s, "yield_mpa": v} for s, v in rows.items()])
    record(campaign.folder, [FIRST | {"specimen": "Average", "yield_mpa": 520}])
    assert yields(campaign.folder) == [500, 540]


def test_the_status_table_of_two_specimens_adds_nothing(cli, campaign, tmp_path):
    results = [(1, 500, 30, "a"), (2, 541, 35, "b")]
    names = ("specimen", "yield_mpa", "elongation_pct", "note")
    record(campaign.folder, [FIRST | dict(zip(names, row, strict=True)) for row in results])
    before = journal(campaign.folder)
    cli("campaign", "status", campaign.folder, "--no-outlook", "--output", tmp_path / "status.csv")
    record(campaign.folder, tmp_path / "status.csv")
    assert journal(campaign.folder) == before
    with pytest.raises(hd.InputError, match="amend"):
        record(campaign.folder, [FIRST | {"yield_mpa": 520.5, "elongation_pct": 40}])


def test_a_test_written_once_for_a_block_is_refused(campaign):
    rows = [FIRST | {"test_temp_c": 800, "yield_mpa": 200}, {"id": "R1-02", "yield_mpa": 210}]
    with pytest.raises(hd.InputError, match="that of the row above"):
        record(campaign.folder, rows)


def test_one_row_may_hold_two_tests(campaign):
    for _ in range(2):
        record(campaign.folder, [FIRST | {"YS": 500, "YS at 800C": 200}])
    rows = reading(campaign.folder).training_rows(hd.Condition())
    assert [(row.condition.test_temp_c, row.yield_mpa) for row in rows] == [(25, 500), (800, 200)]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"yeild_mpa": 520}, "yeild_mpa"),
        ({"Rp": 520}, "'Rp'"),
        ({"yield_mpa": 520, "specimin": "b"}, "specimin"),
        ({"yield_mpa": 520, "note": "tested at 77 K"}, "test_temp_c"),
        ({"id": "R1-01a", "yield_mpa": 520}, "is R1-01a a specimen of R1-01"),
    ],
)
def test_what_would_be_lost_is_refused(campaign, row, message):
    with pytest.raises(hd.InputError, match=message):
        campaign.record([FIRST | row])


@pytest.mark.parametrize("id", ["R1-01a", "R1-01 b", "melt 7"])
def test_a_new_id_on_a_pending_recipe_may_be_a_specimen(campaign, id):
    plan = reading(campaign.folder)["R1-01"].planned
    with pytest.raises(hd.InputError, match="a specimen of R1-01"):
        campaign.record([{"id": id, "formula": plan.formula, "route": plan.route, "YS": 520}])


def test_two_values_from_two_branches_are_refused_with_both_lines(branches):
    for folder, value in zip(branches, (520, 700), strict=True):
        record(folder, [FIRST | {"yield_mpa": value}])
    merge(*branches)
    with pytest.raises(hd.InputError, match=r"line 7: R1-01 has yield_mpa 700.* 520.0 on line 6"):
        reading(branches[0])


def edit(folder, line, old, new):
    lines = journal(folder)
    lines[line - 1] = lines[line - 1].replace(old, new)
    (folder / "journal.jsonl").write_text("\n".join(lines), "utf-8")


@pytest.mark.parametrize(
    ("change", "left"),
    [(("700.0", "520.0"), [520]), (('"specimen": ""', '"specimen": "b"'), [520, 700])],
)
def test_the_advice_on_two_values_keeps_the_others(branches, change, left):
    record(branches[0], [FIRST | {"yield_mpa": 520, "elongation_pct": 30}])
    record(branches[1], [FIRST | {"yield_mpa": 700, "hardness_hv": 200}])
    merge(*branches)
    edit(branches[0], 7, *change)
    summary = reading(branches[0])["R1-01"].summary(hd.Condition(), ())
    assert (yields(branches[0]), summary["elongation_pct"], summary["hardness_hv"]) == (
        left,
        30,
        200,
    )


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("is_amended", [False, True])
@pytest.mark.parametrize("status", ["lost", "failed"])
def test_a_status_from_one_branch_voids_no_result_of_the_other(branches, status, is_amended, order):
    record(branches[0], [FIRST | {"yield_mpa": 520}])
    if is_amended:
        hd.Campaign(branches[1]).amend("R1-01", {"status": status})
    else:
        record(branches[1], [FIRST | {"status": status}])
    merge(*branches[::order])
    with pytest.raises(hd.InputError, match=f"520.0 on line ., but is {status} on line") as error:
        reading(branches[0])
    edit(
        branches[0],
        int(re.search(r'"partial" on line (\d)', str(error.value))[1]),
        status,
        "partial",
    )
    assert yields(branches[0]) == [520]
    hd.Campaign(branches[0]).amend("R1-01", {"status": status})
    assert yields(branches[0]) == []


@pytest.mark.parametrize("order", [1, -1])
def test_one_result_with_and_without_its_names_counts_once(branches, order):
    record(branches[0], [OLD | {"yield_mpa": 210, "elongation_pct": 40}])
    named = {"id": "M1", "specimen": "a", "formula": "CrFeNi"}
    record(branches[1], [named | {"yield_mpa": 210, "uts_mpa": 500}])
    merge(*branches[::order])
    (alloy,) = (each for each in reading(branches[0]) if not each.issued)
    (row,) = alloy.training_rows(hd.Condition())
    assert (alloy.id, [*alloy.results], row.alloy) == ("M1", ["a"], hd.Alloy("CrFeNi", "as-cast"))
    assert (row.yield_mpa, row.elongation_pct, row.uts_mpa) == (210, 40, 500)


def test_repeats_that_two_branches_numbered_apart_keep_their_own_later_lines(branches):
    for folder, values in zip(branches, ((210, 230), (230, 210)), strict=True):
        record(folder, [OLD | {"yield_mpa": value} for value in values])
    hd.Campaign(branches[1]).amend("X1", specimen="2", withdraw=True)
    merge(*branches)
    assert yields(branches[0]) == [230]


def test_an_equal_repeat_is_not_lost_to_another_branchs_number(branches):
    for folder, values in zip(branches, ((210, 230), (230, 230)), strict=True):
        record(folder, [OLD | {"yield_mpa": value} for value in values])
    merge(*branches)
    with pytest.raises(hd.InputError, match="line 10: it is a repeat"):
        reading(branches[0])
    edit(branches[0], 10, '"specimen": "2"', '"specimen": "3"')
    assert yields(branches[0]) == [210, 230, 230]


def test_an_outside_alloy_whose_line_is_deleted_is_gone(campaign):
    record(campaign.folder, [OLD | {"yield_mpa": 210}])
    (campaign.folder / "journal.jsonl").write_text("\n".join(journal(campaign.folder)[:-1]))
    assert len(list(reading(campaign.folder))) == 4


def test_two_amendments_from_two_branches_are_refused(branches):
    record(branches[0], [FIRST | {"yield_mpa": 5200}])
    merge(*branches)
    for folder, value in zip(branches, (520, 250), strict=True):
        hd.Campaign(folder).amend("R1-01", {"yield_mpa": value})
    merge(*branches)
    with pytest.raises(hd.InputError, match=r"line 8: .* on line 7"):
        reading(branches[0])


@pytest.mark.parametrize("is_released", [False, True])
def test_two_outside_alloys_with_one_id_are_kept_apart(branches, is_released):
    ours = branches[0]
    for folder, formula, value in zip(branches, ("CrFeNi", "CoCrNi"), (210, 300), strict=True):
        record(folder, [OLD | {"formula": formula, "yield_mpa": value}])
    merge(*branches)
    if is_released:  # whose events name no recipe
        events = [
            {k: v for k, v in json.loads(line).items() if k not in ("recipe", "unnamed")}
            for line in journal(ours)
        ]
        (ours / "journal.jsonl").write_text("\n\n".join(map(json.dumps, events)))
    assert learned(ours) == [("CoCrNi", 300), ("CrFeNi", 210)]
    with pytest.raises(hd.InputError, match=r"use X1-\w+ for CrFeNi"):
        record(ours, [{"id": "X1", "hardness_hv": 150}])
    id = reading(ours).with_recipe(hd.Alloy("CrFeNi"))[0].id
    hd.Campaign(ours).amend(id, {"yield_mpa": 220})
    assert learned(ours) == [("CoCrNi", 300), ("CrFeNi", 220)]


@pytest.mark.parametrize("side", [0, 1])
def test_a_result_never_passes_to_another_branchs_alloy(branches, candidates, side):
    for folder, some in zip(branches, (candidates[:3], candidates[-3:]), strict=True):
        hd.Campaign(folder).suggest(1, some)
    record(branches[side], [{"id": "R2-01", "yield_mpa": 500}])
    merge(*branches)
    with pytest.raises(hd.InputError, match=r"twice, here and on line 6.*rounds/02 away"):
        reading(branches[0])
    lines = journal(branches[0])
    del lines[5 + side]
    (branches[0] / "journal.jsonl").write_text("\n".join(lines))
    with pytest.raises(hd.InputError, match=f"line {6 + side}: it is about .* and no id"):
        reading(branches[0])


@pytest.mark.parametrize(("rounds", "is_released"), [(0, False), (1, False), (1, True)])
def test_a_campaign_says_that_its_model_has_changed(
    tmp_path, model, candidates, rounds, is_released
):
    folder = shutil.copytree(SHIPPED / "default", tmp_path / "m")
    campaign = hd.Campaign.init(tmp_path / "c", model=folder)
    for _ in range(rounds):
        record(campaign.folder, [OLD | {"yield_mpa": 400}])
        campaign.suggest(1, candidates)
    if is_released:  # whose journals hold no checksum
        path = campaign.folder / "journal.jsonl"
        path.write_text(re.sub(r', "model_sha256": "\w+"', "", path.read_text("utf-8")), "utf-8")
    assert campaign.status(outlook=False).notes == ()
    hd.train([OLD | {"yield_mpa": 200 + n} for n in range(5)], model, name="default").save(
        folder, force=True
    )
    assert "has changed" in campaign.status(outlook=False).notes[0]
    assert "has changed" in campaign.suggest(1, candidates).notes[0]
    assert campaign.status(outlook=False).notes == ()


# The lab's true results: id, formula, specimen, yield.
TRUTH = [
    ("m1", "CrFeNi", "01", 200), ("m1", "CrFeNi", "02", 220), ("m1", "CrFeNi", "03", 240),
    ("02", "CoCrNi", "a", 300), ("02", "CoCrNi", "b", 320), ("m3", "CoFeNi", "1", 200),
]  # fmt: skip
RESAVED = [
    str,
    str.upper,
    lambda name: name.lstrip("0"),
    lambda n: f"{int(n)}.0" if n.isdigit() else n,
]
SHEETS = st.fixed_dictionaries(
    {
        "rows": st.lists(st.sampled_from(TRUTH), min_size=1, unique=True),
        "blank": st.sets(st.sampled_from(["id", "specimen", "route"])),
        "resave": st.sampled_from(RESAVED),
    }
)


def sheet(rows, blank, resave):
    named = (
        {
            "id": resave(id),
            "formula": formula,
            "route": "as-cast",
            "specimen": resave(name),
            "YS": value,
        }
        for id, formula, name, value in rows
    )
    return [{key: value for key, value in row.items() if key not in blank} for row in named]


@settings(max_examples=150)
@given(st.lists(st.tuples(st.booleans(), SHEETS | st.none()), max_size=7))
def test_any_sequence_of_records_and_merges_counts_each_result_once(steps):
    """A step may be refused, but one that is not leaves exactly the results that were taken."""
    with tempfile.TemporaryDirectory() as scratch:
        folders = [hd.Campaign.init(Path(scratch, name)).folder for name in "ab"]
        taken = [set(), set()]
        for side, saved in steps:
            try:
                if saved is None:
                    merge(folders[side], folders[not side])
                    taken = [taken[0] | taken[1] for _ in folders]
                    reading(folders[side])
                else:
                    record(folders[side], sheet(**saved))
                    taken[side] |= {(formula, value) for _, formula, _, value in saved["rows"]}
                    before = journal(folders[side])
                    record(folders[side], sheet(**saved))
                    assert journal(folders[side]) == before
            except hd.InputError as error:
                if saved is None:
                    assert str(error).count("line ") >= 2
                    return
                assert "amend" in str(error) and any(s and s["blank"] for _, s in steps)
            assert learned(folders[side]) == sorted(taken[side])


AS_CAST = FIRST | {"actual_route": "as-cast"}


@pytest.mark.parametrize("order", [1, -1])
def test_specimens_on_two_routes_are_learned_apart(campaign, alloys_of, order):
    rows = [FIRST | {"specimen": "a", "YS": 520}, AS_CAST | {"specimen": "b", "YS": 200}][::order]
    assert any("learned apart" in note for note in campaign.record(rows).notes)
    shown = alloys_of(campaign)["R1-01"]
    assert (shown["route"], shown["yield_mpa"]) == (shown["planned_route"], 520)
    assert yields(campaign.folder) == [200, 520]


@pytest.mark.parametrize("order", [1, -1])
def test_hardness_as_cast_never_relabels_a_tensile_result(branches, order):
    (ours, theirs), (first, second) = (
        branches,
        [FIRST | {"YS": 520}, AS_CAST | {"HV": 150}][::order],
    )
    record(ours, [first])
    with pytest.raises(hd.InputError, match="is for other steps"):
        record(ours, [second])
    record(theirs, [second])
    merge(ours, theirs)
    with pytest.raises(hd.InputError, match="are for other steps"):
        reading(ours)


def test_a_column_for_one_setting_changes_only_that_setting(campaign, alloys_of):
    id, plan = next(
        (i, r["route"]) for i, r in alloys_of(campaign).items() if "anneal" in r["route"]
    )
    with pytest.raises(hd.InputError, match="whole route under `actual_route`"):
        record(campaign.folder, [{"id": id, "Ageing temp (C)": 600, "YS": 520}])
    for _ in range(2):
        record(campaign.folder, [{"id": id, "Anneal temp (C)": 760, "YS": 520}])
    assert alloys_of(campaign)[id]["route"] == re.sub(r"\d+C", "760C", plan)
    assert yields(campaign.folder) == [520]


def test_results_moved_to_another_row_point_to_amend(campaign):
    record(campaign.folder, [FIRST | {"YS": 523}, {"id": "R1-02"}])
    moved = [FIRST, {"id": "R1-02", "YS": 523}]
    with pytest.raises(hd.InputError, match=r"R1-01 has the same results.*withdraw"):
        record(campaign.folder, moved)
    campaign.amend("R1-01", withdraw=True)
    record(campaign.folder, moved)
    record(campaign.folder, [{"id": "R1-03", "YS": 523}])  # equal by chance
    assert yields(campaign.folder) == [523, 523]


def test_a_mean_never_counts_beside_its_single_results(branches):
    ours, theirs = branches
    singles = [FIRST | {"specimen": n, "YS": value} for n, value in ((1, 500), (2, 520))]
    record(ours, [FIRST | {"specimen": "Average", "YS": 510}, {"id": "R1-02", "YS": 610}])
    record(theirs, singles)
    merge(ours, theirs)
    assert yields(ours) == [500, 520, 610]
    with pytest.raises(hd.InputError, match="R1-02 has the mean of these specimens"):
        record(ours, [row | {"id": "R1-02", "YS": row["YS"] + 100} for row in singles])


def test_a_retest_after_a_withdrawal_counts_whole(campaign, alloys_of):
    row = FIRST | {"YS": 520, "El": 30, "phase": "FCC"}
    record(campaign.folder, [row])
    campaign.amend("R1-01", withdraw=True)
    record(campaign.folder, [row | {"YS": 610}])
    shown = alloys_of(campaign)["R1-01"]
    assert (shown["yield_mpa"], shown["elongation_pct"], shown["phase"]) == (610, 30, "FCC")


def test_a_hot_retest_keeps_its_hardness_cold(tmp_path):
    campaign = hd.Campaign.init(tmp_path / "hot", hd.Goal(test_temp_c=600))
    row = OLD | {"id": "mine", "YS": 200, "HV": 150}
    record(campaign.folder, [row])
    campaign.amend("mine", withdraw=True)
    record(campaign.folder, [row | {"YS": 230}])
    rows = reading(campaign.folder).training_rows(hd.Condition())
    found = {(row.condition.test_temp_c, row.yield_mpa, row.hardness_hv) for row in rows}
    assert found == {(600, 230, None), (25, None, 150)}


def test_a_route_typed_as_planned_is_a_statement_too(campaign, alloys_of):
    plan = alloys_of(campaign)["R1-01"]["route"]
    record(campaign.folder, [AS_CAST | {"HV": 160}])
    with pytest.raises(hd.InputError, match="already has route as-cast"):
        record(campaign.folder, [FIRST | {"actual_route": plan, "HV": 160, "YS": 500}])


def test_a_specimen_of_a_changed_route_must_say_its_own(campaign, alloys_of):
    plan = alloys_of(campaign)["R1-01"]["route"]
    record(campaign.folder, [FIRST | {"actual_route": re.sub(r"\d+%", "33%", plan), "HV": 330}])
    row = FIRST | {"specimen": "a", "YS": 900}
    with pytest.raises(hd.InputError, match="this specimen's route"):
        record(campaign.folder, [row])
    record(campaign.folder, [row | {"actual_route": plan}])
    assert alloys_of(campaign)["R1-01"]["route"] == plan


def test_figures_of_a_lost_or_failed_melt_are_never_dropped_in_silence(campaign):
    for row in (FIRST | {"status": "lost", "YS": 500}, FIRST | {"YS": 500}):
        assert any("figures are not learned" in note for note in campaign.record([row]).notes)
    campaign.amend("R1-01", {"status": "complete"})
    record(campaign.folder, [{"id": "R1-02", "status": "failed"}])
    with pytest.raises(hd.InputError, match="R1-02 has failed"):
        record(campaign.folder, [{"id": "R1-02", "YS": 400}])
    record(campaign.folder, [{"id": "R1-02", "specimen": "remelt", "YS": 400}])
    assert yields(campaign.folder) == [400, 500]


def test_an_id_that_became_a_date_stops(campaign):
    record(campaign.folder, [OLD | {"id": "3-1", "YS": 200}])
    with pytest.raises(hd.InputError, match="results of 3-1 under another name"):
        record(campaign.folder, [OLD | {"id": "01-Mar", "YS": 200, "El": 40}])


def test_a_name_that_a_result_once_had_is_not_given_to_another(campaign):
    rows = [{"formula": "CrFeNi", "YS": 200}, {"formula": "CrFeNi", "YS": 240}]
    record(campaign.folder, rows)
    named = [
        row | OLD | {"id": "mine", "specimen": name} for row, name in zip(rows, "ab", strict=True)
    ]
    record(campaign.folder, named)
    with pytest.raises(hd.InputError, match="mine b once had that name"):
        record(
            campaign.folder,
            [rows[0] | {"specimen": "a"}, {"formula": "CrFeNi", "specimen": 2, "HV": 150}],
        )


def test_a_hot_test_may_join_a_cold_hardness(campaign):
    record(campaign.folder, [FIRST | {"test_temp_c": 25, "HV": 230}])
    for _ in range(2):
        record(campaign.folder, [FIRST | {"test_temp_c": 600, "HV": 230, "YS": 300}])
    rows = reading(campaign.folder).training_rows(hd.Condition())
    found = {(row.condition.test_temp_c, row.yield_mpa, row.hardness_hv) for row in rows}
    assert found == {(600, 300, None), (25, None, 230)}


def test_a_table_whose_amounts_were_analysed_is_not_counted_again(campaign):
    def table(*formulas):
        return [
            {"formula": f, "route": "roll 50%", "hardness_hv": 250 + n}
            for n, f in enumerate(formulas)
        ]

    record(campaign.folder, table("CoCrNi", "CrFeNi"))
    with pytest.raises(hd.InputError, match="To correct that formula"):
        record(campaign.folder, table("Co34Cr32.5Ni33.5", "Cr32.8Fe33.9Ni33.3"))
    record(campaign.folder, table("Co34Cr32.5Ni33.5", "CoFeNi", "CoMnNi"))  # equal by chance
    assert len(reading(campaign.folder).training_rows(hd.Condition())) == 5
