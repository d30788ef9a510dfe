import re
import subprocess
import sys

import pytest

import hea_design as hd
from hea_design.planning.settings import Settings


def test_every_option_of_init_reaches_the_file(cli, tmp_path):
    options = """--min-yield 900 --phase FCC --phase FCC+IM --minimize cost --maximize yield
        --test compression --test-temp 600 --exclude Co --range Al=0:10 --max-elements 5
        --max-temp 1200 --mass 20 --resolution 0.01 --excess Mn=3 --furnace-runs 3 -n 6 --seed 7"""
    assert (
        cli("campaign", "init", tmp_path / "a/b", *options.split(), "--route", "roll 50%").status
        == 0
    )
    assert hd.Campaign(tmp_path / "a/b").settings == Settings(
        hd.Goal(
            900,
            phase="FCC,FCC+IM",
            minimize="cost",
            maximize="yield",
            test="compression",
            test_temp_c=600,
        ),
        hd.DesignSpace(
            exclude="Co", ranges={"Al": (0, 10)}, max_elements=5, max_temp_c=1200, route="roll 50%"
        ),
        hd.Lab(20, 0.01, {"Mn": 3}, 3),
        seed=7,
        batch_size=6,
    )


def test_every_commented_example_is_a_valid_setting(tmp_path):
    campaign, path = hd.Campaign.init(tmp_path), tmp_path / "campaign.toml"
    path.write_text(re.sub(r"(?m)^# (\w+ = )", r"\1", path.read_text("utf-8")), "utf-8-sig")
    settings = campaign.settings
    assert settings.lab.furnace_runs == 4 and settings.space.ranges == {"Al": (0, 10)}
    assert len(settings.goal.limits) == 6


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[goal]\nmin_yeild_mpa = 5", "no key 'min_yeild_mpa'"),
        ("[labs]", "no key 'labs'"),
        ("[lab]\nfurnace_runs = 2.5", "whole number"),
        ("[lab]\nexcess_pct = 3", "map of element"),
        ("[goal]\nmin_yield_mpa = nan", "min_yield_mpa is nan"),
        ("[space]\nelements = ['Cr', 'Ni']", "raise ranges"),
        ("[space]\nroute = 5", "route"),
        ("[space]\nroute = 'anneal 800C 1h'\n[lab]\nfurnace_runs = 0", "takes 1 furnace runs"),
        ("model = 5", "in quotes"),
        ("format = 2", "upgrade hea-design"),
        ("[goal", "campaign.toml: Expected"),
    ],
)
def test_a_bad_edit_is_refused_by_its_key(cli, tmp_path, text, message):
    (tmp_path / "campaign.toml").write_text(text)
    run = cli("campaign", "suggest", tmp_path)
    assert run.status == 2 and message in run.err


def test_init_overwrites_nothing_and_writes_nothing_for_clashing_options(campaign, cli, tmp_path):
    assert "already holds a campaign" in cli("campaign", "init", campaign.folder).err
    assert campaign.settings.goal.phase == ("FCC",)
    assert cli("campaign", "init", tmp_path / "new", "--elements", "Cr,Ni").status == 2
    assert not (tmp_path / "new").exists()


def test_init_and_input_errors_do_not_load_jax(tmp_path):
    (tmp_path / "bad.csv").write_text("id,yield_mpa\nR9-01,500\n")
    code = """if True:
        import contextlib, sys
        from hea_design.cli.app import run
        for line in ("init c", "record c bad.csv", "suggest c --candidates bad.csv"):
            with contextlib.suppress(SystemExit):
                run(["campaign", *line.split()])
        sys.exit("jax" in sys.modules)"""
    run = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0 and run.stderr.count("Error:") == 2
