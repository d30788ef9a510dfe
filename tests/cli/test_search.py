import csv
import io
import json
import re
import subprocess
import sys

import pytest

QUICK = ("--effort", 0.2, "--min-yield", 800, "--phase", "FCC", "-n", 4)


def test_the_table_fits_80_columns_and_the_assumptions_go_to_standard_error(cli):
    run = cli("search", *QUICK, "--exclude", "Co", "--range", "Al=0:4", "--max-temp", 1100)
    assert run.status == 0
    assert max(map(len, (run.out + run.err).splitlines())) <= 80
    assert all(word in run.out for word in ("yield MPa", "goal", "nearest:", "90 % intervals"))
    notes = " ".join(run.err.split())
    assert "maximise yield" in notes and "Al at 0 or 2-4" in notes and "1100 °C" in notes


def test_hardness_and_uts_are_shown_when_the_goal_names_them(cli):
    run = cli("search", *QUICK, "--min-uts", 900, "--maximize", "hardness")
    assert run.status == 0
    assert len(re.findall(r"UTS \d+ \(.*MPa, hardness \d+ \(.*HV", run.out)) == 4


def test_predict_on_a_printed_row_gives_that_row(cli):
    found = json.loads(cli("search", *QUICK, "--format", "json").out)
    assert (found["status"], found["seed"], len(found["alloys"])) == ("met", 0, 4)
    for row in found["alloys"]:
        run = cli("predict", row["formula"], "--route", row["route"], "--format", "json")
        (again,) = json.loads(run.out)["alloys"]
        shared = again.keys() & row.keys()
        assert {"yield_low_mpa", "elongation_pct", "phase_probability", "nearest"} <= shared
        assert all(again[name] == row[name] for name in shared)


def test_the_same_seed_gives_the_same_result_and_another_does_not(cli):
    first, again, other = (cli("search", *QUICK, "--seed", s, "--format", "csv") for s in (1, 1, 2))
    assert first == again != other
    assert len(list(csv.DictReader(io.StringIO(first.out)))) == 4


def test_an_unmet_goal_exits_3_with_what_blocks_it(cli):
    run = cli("search", "--min-yield", 1500, "--min-elongation", 50, "--phase", "FCC")
    assert run.status == 3
    assert run.out.startswith("Nearest misses") and run.out.count("MISSES:") >= 5
    assert "--min-elongation 50 blocks it" in run.err


def test_extrapolation_must_be_asked_for(cli):
    odd = ("search", "--elements", "Cu,Hf,W", "--route", "as-cast", "--effort", 0.1)
    odd += ("--test", "compression")
    refused = cli(*odd)
    assert refused.status == 3 and "--extrapolate" in refused.err
    assert cli(*odd, "--extrapolate").status == 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--range", "Al"), "as in Al=0:10"),
        (("--range", "Al=0:5", "--range", "Al=1:2"), "Al twice"),
        (("--effort", "nan"), "--effort is nan"),
        (("--elements", "Co,Cr,Ni,Pd"), "this model has no Pd"),
        (("--model", "paper", "--min-uts", 900), "does not predict uts"),
        (("--model", "paper", "--test-temp", 800), "temperature"),
        (("--model", "paper", "--route", "roll 50% > roll 50%"), "roll"),
    ],
)
def test_bad_options_exit_2_with_the_cause(cli, arguments, cause):
    run = cli("search", *arguments)
    assert (run.status, run.out) == (2, "")
    assert cause in run.err


def test_help_and_clashes_never_load_jax():
    script = """
import sys
from hea_design.cli.app import run
for arguments in (["--help"], ["--max-elements", "2"], ["--route", "melt"], ["-o", "x.txt"]):
    try:
        run(["search", *arguments])
    except SystemExit as stop:
        assert stop.code == (0 if arguments == ["--help"] else 2)
assert not {"jax", "pandas"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)
