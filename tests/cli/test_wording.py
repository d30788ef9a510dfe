"""Errors carry their options and rows as values, and each interface words them."""

import re
from pathlib import Path

import pytest
import typer.main

import hea_design as hd
from hea_design.cli.app import build_app
from hea_design.cli.wording import flag
from hea_design.errors import Option

SOURCE = Path(hd.__file__).parent
BELOW_THE_CLI = [
    path for path in SOURCE.rglob("*.py") if "cli" not in path.relative_to(SOURCE).parts
]


def test_one_mistake_in_three_wordings(cli, tmp_path):
    with pytest.raises(hd.InputError, match="min_elements=7 is above max_elements=3") as refusal:
        hd.DesignSpace(min_elements=7, max_elements=3)
    assert refusal.value.field == "min_elements"
    run = cli("search", "--min-elements", 7, "--max-elements", 3)
    assert "--min-elements 7 is above --max-elements 3" in run.err
    (tmp_path / "campaign.toml").write_text("[space]\nmin_elements = 7\nmax_elements = 3")
    assert "min_elements = 7 is above max_elements = 3" in cli("campaign", "status", tmp_path).err


def test_a_tables_error_holds_each_bad_row_with_its_field():
    with pytest.raises(hd.InputError) as refusal:
        hd.read_table([{"formula": "CoNi", "YS": 300}, {"formula": "CoNi", "YS": "much"}])
    assert [(cause.row, cause.field) for cause in refusal.value.causes] == [(3, "yield_mpa")]


def test_no_flag_stands_below_the_command_line():
    assert [p.name for p in BELOW_THE_CLI if re.search(r"--[a-z]{3}", p.read_text("utf-8"))] == []


def test_every_option_that_a_message_names_is_a_flag():
    def flags_of(command):
        own = {name for parameter in command.params for name in parameter.opts}
        return own.union(*map(flags_of, getattr(command, "commands", {}).values()))

    calls = re.findall(
        r'Option\("\w+"|any_of\([^)]*', "".join(p.read_text("utf-8") for p in BELOW_THE_CLI)
    )
    names = {name for call in calls for name in re.findall(r'"(\w+)"', call)}
    assert len(names) > 15
    assert {flag(Option(name)) for name in names} <= flags_of(typer.main.get_command(build_app()))
