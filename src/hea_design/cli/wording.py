"""How the command line writes the options that messages name."""

from hea_design.alloys.properties import QUANTITIES
from hea_design.errors import Message, Option

# Those that are not simply the name in Python, with hyphens.
_FLAGS = {each.limit: f"--{each.side}-{each.name}" for each in QUANTITIES} | {
    "columns": "--column",
    "max_change_at_pct": "--max-change",
    "max_roll_pct": "--max-roll",
    "max_temp_c": "--max-temp",
    "max_time_h": "--max-time",
    "n": "-n",
    "ranges": "--range",
    "step_at_pct": "--step",
    "test_temp_c": "--test-temp",
}


def flag(option: Option) -> str:
    """An option as it is typed, such as `--range Al=0:10`."""
    name = _FLAGS.get(option.name, f"--{option.name.replace('_', '-')}")
    match option.value:
        case None | True:
            return name
        case float(number):
            return f"{name} {number:g}"
        case list(names) | tuple(names):
            return f"{name} {','.join(names)}"
        case dict(pairs) if option.name == "ranges":
            return " ".join(f"{name} {key}={low:g}:{high:g}" for key, (low, high) in pairs.items())
        case dict(pairs):
            return " ".join(f'{name} "{key}={value}"' for key, value in pairs.items())
    return f"{name} {option.value}"


def with_flags(text: object) -> str:
    """A message, an error or plain text, as the command line says it."""
    return Message(text).worded(flag)
