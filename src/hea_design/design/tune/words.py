"""The difference between two recipes, as a metallurgist would say it."""

from hea_design.alloys import Alloy, Composition, Step
from hea_design.tables.phrases import duration


def change_in_words(before: Alloy, after: Alloy) -> str:
    """Such as `+2 at% V for Fe; anneal 50 °C cooler`. Both routes have the same steps."""
    kinds = [step.kind for step in before.route]
    parts = [_swap(before.composition, after.composition)]
    for slot, (old, new) in enumerate(zip(before.route, after.route, strict=True)):
        name = f"step {slot + 1} ({old.kind})" if kinds.count(old.kind) > 1 else old.kind
        if changes := _setting_changes(old, new):
            parts.append(f"{name} {', '.join(changes)}")
    return "; ".join(filter(None, parts)) or "no change"


def _swap(before: Composition, after: Composition) -> str:
    changes = {symbol: after.get(symbol, 0) - before.get(symbol, 0) for symbol in {*before, *after}}
    ranked = sorted(changes.items(), key=lambda item: (-round(abs(item[1]), 2), item[0]))
    rises, falls = (
        [(symbol, f"{round(sign * x, 2):g}") for symbol, x in ranked if sign * x >= 0.005]
        for sign in (1, -1)
    )
    gained = ", ".join(f"+{at_pct} at% {symbol}" for symbol, at_pct in rises)
    lost = ", ".join(f"{at_pct} {symbol}" if len(falls) > 1 else symbol for symbol, at_pct in falls)
    return gained and f"{gained} for {lost}"


def _setting_changes(old: Step, new: Step) -> list[str]:
    changes = []
    if warmer_c := (new.temp_c or 0) - (old.temp_c or 0):
        changes.append(f"{round(abs(warmer_c), 2):g} °C {'hotter' if warmer_c > 0 else 'cooler'}")
    if old.time_h and new.time_h and new.time_h != old.time_h:
        changes.append(f"for {duration(new.time_h)} instead of {duration(old.time_h)}")
    if new.reduction_pct != old.reduction_pct:
        changes.append(f"by {new.reduction_pct:g} % instead of {old.reduction_pct:g} %")
    if new.pressure_mpa != old.pressure_mpa:
        changes.append(f"at {new.pressure_mpa:g} MPa instead of {old.pressure_mpa:g} MPa")
    return changes
