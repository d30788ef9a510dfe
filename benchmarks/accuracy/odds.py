"""Whether `goal_probability` is borne out by what was measured, and how far support reaches."""

from itertools import product

import numpy as np
from splits import has_route, is_aged
from tables import markdown

from hea_design import Goal
from hea_design.alloys import Origin
from hea_design.alloys.alloy import is_room_temperature
from hea_design.alloys.properties import QUANTITIES
from hea_design.alloys.step import HOT_WORK
from hea_design.design.checks import held_against
from hea_design.design.verdict import Verdict
from hea_design.models.outputs import SUPPORTS, YIELD

GOALS = [
    Goal(min_yield_mpa=strength, min_elongation_pct=strain, phase=phase, test=test)
    for test, strengths, strains, phases in [
        ("tension", (300, 500, 700, 1000, 1300), (None, 10, 25, 40), ((), "FCC", "FCC+IM", "BCC")),
        ("compression", (1000, 1300, 1600), (None, 10, 25), ((), "BCC")),
    ]
    for strength, strain, phase in product(strengths, strains, phases)
]
PICKS = 10  # as many as a search prints
EDGES = np.linspace(0, 1, 6)


def outcomes(predictions, goal):
    """The rows of this test that settle the goal, and whether each was measured to meet it."""
    rows = predictions.rows
    values = np.array([[getattr(r, q.column, None) for q in QUANTITIES] for r in rows], float)
    bounds = [[q.column in row.lower_bounds for q in QUANTITIES] for row in rows]
    allowed = [row.phase in goal.phase if row.phase else np.nan for row in rows]
    verdict = Verdict(goal, values, allowed, bounds)
    is_asked = [
        has_route(row)
        and row.condition.test == goal.test
        and is_room_temperature(row.condition.test_temp_c)
        for row in rows
    ]
    return np.flatnonzero(is_asked & ~verdict.is_open), ~verdict.breaks()


def odds_table(folds):
    """Each fold's predictions, under each goal. Picks are made as a search makes them."""
    groups = {"every alloy": [], "the likeliest picks": [], "the strongest picks": []}
    for predictions, goal in product(folds, GOALS):
        rows, met = outcomes(predictions, goal)
        checked = held_against(predictions, goal)
        passing = rows[~np.any([*checked.broken.values()], axis=0)[rows]]
        merits = checked.probability, checked.scores.objectives[:, YIELD]
        picks = [passing[np.argsort(-merit[passing])[:PICKS]] for merit in merits]
        for found, chosen in zip(groups.values(), [rows, *picks], strict=True):
            found.append(np.column_stack([checked.probability, met])[chosen])
    lines = []
    for name, found in groups.items():
        promised, met = np.concatenate(found).T
        bins = np.digitize(promised, EDGES[1:-1])
        cells = [
            f"{promised[inside].mean():.2f} → {met[inside].mean():.2f} ({inside.sum()})"
            if (inside := bins == number).any()
            else ""
            for number in range(len(EDGES) - 1)
        ]
        lines.append([name, *cells])
    spans = [f"{low:.1f} to {low + EDGES[1]:.1f}" for low in EDGES[:-1]]
    return markdown([f"promised → found (n), {len(GOALS)} goals", *spans], lines)


def support_table(folds):
    """The share of held-out alloys with a measured strength or strain that count as supported."""
    rows = [row for predictions in folds for row in predictions.rows]
    supported = np.concatenate([predictions.outputs.supports for predictions in folds]) >= 0
    groups = {
        "all": lambda row: True,
        "cast, with a route": lambda row: has_route(row) and row.alloy.route.origin == Origin.CAST,
        "aged": is_aged,
        "tested below -100 °C": lambda row: row.condition.test_temp_c < -100,
        "hot worked": lambda row: any(step.kind in HOT_WORK for step in row.alloy.route),
    }
    lines = []
    for name, wanted in groups.items():
        own = supported[[bool(r.yield_mpa or r.elongation_pct) and wanted(r) for r in rows]]
        shares = [own.all(axis=1).mean(), *own.mean(axis=0)]
        lines.append([name, len(own), *(f"{share:.0%}" for share in shares)])
    return markdown(["supported", "rows", "in all", *SUPPORTS], lines)
