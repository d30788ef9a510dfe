"""One measurement counts once, through re-saved sheets, corrections and merges in git."""

import json
import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hea_design as hd
from hea_design.models.storage.folder import SHIPPED
from hea_design.planning.store.folder import changing, reading
from hea_design.planning.store.recording import Recorder
from hea_design.planning.store.results_file import results_table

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


def test_rows_that_a_users_own_column_names_apart_are_repeats(campaign):
    for name, value in (("S1", 200), ("S2", 220)):
        record(campaign.folder, [OLD | {"Sample": name, "yield_mpa": value}])
    assert yields(campaign.folder) == [200, 220]


def test_a_mean_and_a_spread_are_no_specimens(campaign):
    rows = {"1": 500, "2": 540, "mean": 520, "SD": 3}
    record(campaign.folder, [FIRST | {"specimen": s, "yield_mpa": v} for s, v in rows.items()])
    record(campaign.folder, [FIRST | {"specimen": "Average", "yield_mpa": 520}])
    assert yields(campaign.folder) == [500, 540]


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


def test_a_result_never_passes_to_another_branchs_alloy(branches, candidates):
    for folder, some in zip(branches, (candidates[:3], candidates[-3:]), strict=True):
        hd.Campaign(folder).suggest(1, some)
    record(branches[1], [{"id": "R2-01", "yield_mpa": 500}])
    merge(*branches)
    with pytest.raises(hd.InputError, match=r"line 7: .*twice, here and on line 6"):
        reading(branches[0])
    lines = journal(branches[0])
    (branches[0] / "journal.jsonl").write_text("\n".join(lines[:6] + lines[7:]))
    with pytest.raises(hd.InputError, match="line 7: it is about"):
        reading(branches[0])


@pytest.mark.parametrize("rounds", [0, 1])
def test_a_campaign_says_that_its_model_has_changed(tmp_path, model, candidates, rounds):
    folder = shutil.copytree(SHIPPED / "default", tmp_path / "m")
    campaign = hd.Campaign.init(tmp_path / "c", model=folder)
    for _ in range(rounds):
        campaign.suggest(1, candidates)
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
