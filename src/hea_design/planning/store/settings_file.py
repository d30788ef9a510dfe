"""Reading and writing `campaign.toml`."""

import tomllib
from dataclasses import asdict
from pathlib import Path
from typing import Any

from hea_design.alloys.properties import QUANTITIES
from hea_design.alloys.step import StepKind
from hea_design.design.goal import Goal
from hea_design.design.plain_values import from_plain
from hea_design.design.space import DesignSpace
from hea_design.errors import InputError, Message
from hea_design.planning.settings import Lab, Settings
from hea_design.planning.store.journal import read_text
from hea_design.planning.store.migrations import SETTINGS_FORMAT

SETTINGS_FILE = "campaign.toml"
_MAX_BYTES = 100_000
_HEADER = """\
# A hea-design campaign. Edit this file at any time: the next command reads it afresh.
# To use a setting that is shown behind a #, remove the #. Unknown keys are errors.
"""
# table: {key: (the example shown where it is not set, comment)}
_KEYS: dict[str, dict[str, tuple[Any, str]]] = {
    "": {
        "format": (SETTINGS_FORMAT.version, "version of this folder's layout; leave it"),
        "model": ("default", "default, paper, or a model's folder, relative to this one"),
        "evidence": (["old.xlsx"], "measured alloys to show as the nearest; not learned from"),
        "seed": (0, "the same seed and results give the same suggestions"),
        "batch_size": (8, "alloys a round, unless -n says otherwise"),
        "effort": (1, "search this many times as long"),
        "extrapolate": (False, "true lets any number of alloys lie outside the data"),
        "reference": ({"yield_mpa": 300}, "where an objective is worth nothing; else at 0"),
    },
    "goal": {
        "maximize": (["yield", "elongation"], "the default; any of the properties below"),
        "minimize": (["density"], "any of density and cost"),
        **{each.limit: (each.example_limit, each.limit_help) for each in QUANTITIES},
        "phase": (["FCC"], "any of FCC, BCC, FCC+BCC, FCC+IM, BCC+IM and other"),
        "confidence": (0.5, "lowest chance that a melt meets the whole goal"),
        "test": ("tension", "tension or compression"),
        "test_temp_c": (25, ""),
    },
    "space": {
        "elements": (["Al", "Cr", "Fe", "Mn", "Ni"], "to choose from; else 15 metals"),
        "exclude": (["Cu"], ""),
        "require": (["Ni"], ""),
        "ranges": ({"Al": [0, 10]}, 'at%, also of a sum such as "Al+Ti"; else 0, or 2 to 45'),
        "min_elements": (3, ""),
        "max_elements": (6, ""),
        "step_at_pct": (0.5, "amounts are multiples of this"),
        "max_temp_c": (1200, "hottest furnace setting"),
        "max_time_h": (24, "longest single hold"),
        "max_roll_pct": (80, "largest reduction in one step"),
        "steps": (["homogenize", "roll", "anneal"], f"of {', '.join(StepKind)}"),
        "require_steps": (["anneal"], "every route has these"),
        "route": ("roll 80% > anneal 800C 1h", "fixes the process"),
    },
    "lab": {
        "button_mass_g": (30, ""),
        "resolution_g": (0.001, "smallest step of the balance"),
        "excess_pct": ({"Mn": 3}, "extra for evaporation, in % of the element's own mass"),
        "furnace_runs": (4, "most runs a round; else no limit"),
    },
}


def settings_text(settings: Settings) -> str:
    """The commented file, with an example of each setting that is not in use."""
    top = {name: getattr(settings, name, SETTINGS_FORMAT.version) for name in _KEYS[""]}
    tables = {
        "": top,
        "goal": settings.goal.to_dict(),
        "space": settings.space.to_dict(),
        "lab": asdict(settings.lab),
    }
    lines = [_HEADER]
    for table, values in tables.items():
        lines += ["", f"[{table}]"] if table else []
        for key, (example, comment) in (dict.fromkeys(values, (None, "")) | _KEYS[table]).items():
            given = values.get(key) not in (None, (), {})
            line = _assignment(key, values[key]) if given else f"# {_assignment(key, example)}"
            lines.append(f"{line:<34}  # {comment}" if comment else line)
    return "\n".join([*lines, ""])


def read_settings(folder: Path) -> Settings:
    """The settings of the campaign in `folder`."""
    path = folder / SETTINGS_FILE
    if not path.is_file():
        raise InputError(f"there is no {path}: start a campaign with `hea-design campaign init`")
    text = read_text(path, _MAX_BYTES)
    try:
        values = tomllib.loads(text)
        version = values.pop("format", 1)
        values = SETTINGS_FORMAT.migrated(values, version)
        values["goal"] = Goal.from_dict(values.get("goal", {}))
        values["space"] = DesignSpace.from_dict(values.get("space", {}))
        values["lab"] = from_plain(Lab, values.get("lab", {}), "[lab]")
        return from_plain(Settings, values, "the top of the file")
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: {in_file_terms(error)}") from None


def in_file_terms(text: object) -> str:
    """A message or an error, with its options as `campaign.toml` writes them."""
    return Message(text).worded(
        lambda option: option.name if option.value is None else _assignment(*option)
    )


def _assignment(key: str, value: Any) -> str:
    import tomlkit

    if isinstance(value, dict):
        table = tomlkit.inline_table()
        table.update(value)
        value = table
    return tomlkit.dumps({key: value}).strip()
