"""The default model against its peers, on papers, element systems and regions that it never saw.

python benchmarks/accuracy --sets FOLDER --labels FOLDER
"""

import argparse
from functools import partial
from pathlib import Path

from odds import odds_table, support_table
from phases import phase_tables
from splits import REGIONS, five_folds, has_route, is_aged, is_locked, paper_of, system_of
from tables import coverage_rows, elongation_coverage, error_row, errors_by_model, markdown
from trials import run_trial

from hea_design.models.thermodynamics.teaching import read_equilibria
from hea_design.tables.published.phase_corpus import PHASE_CORPUS
from hea_design.tables.published.repeats import without_repeats
from hea_design.tables.published.sets import PublishedSets

HEADER = ["measure", "rows", "ours", "best peer", "ratio (90 % interval)", "of medians"]


def in_wang(row):
    return row.collection == "Wang 2023"


def in_borg(row):
    return row.collection == "Borg 2020" and "C" not in row.alloy.composition


def in_ultera(row):
    return row.collection == "ULTERA"


def in_sisyphus(row):
    return row.collection == "Sisyphus"


def is_locked_paper(row):
    return is_locked(row) and row.collection != PHASE_CORPUS


MEASURES = {
    "yield, sets with routes": ("yield_mpa", has_route),
    "yield, aged": ("yield_mpa", is_aged),
    "elongation, sets with routes": ("elongation_pct", has_route),
    "yield, Wang 2023": ("yield_mpa", in_wang),
    "elongation, Wang 2023": ("elongation_pct", in_wang),
    "yield, Borg 2020": ("yield_mpa", in_borg),
    "yield, ULTERA": ("yield_mpa", in_ultera),
    "yield, Sisyphus": ("yield_mpa", in_sisyphus),
    "elongation, Sisyphus": ("elongation_pct", in_sisyphus),
}
WITHOUT_PEERS = {
    "UTS, Wang 2023": ("uts_mpa", in_wang),
    "hardness, Borg 2020": ("hardness_hv", in_borg),
}


def report(title, trial, measures):
    rows = [error_row(label, trial, *measure) for label, measure in measures.items()]
    print(f"## {title}\n\n{markdown(HEADER, rows)}", flush=True)


def report_odds(trial):
    print(markdown(["coverage, score", "rows", *trial.intervals], coverage_rows(trial)))
    print(f"Intervals of elongation cover {elongation_coverage(trial):.0%}.\n")
    print(odds_table(trial.folds), support_table(trial.folds), phase_tables(trial), sep="\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sets", type=Path, required=True, help="what `data download` fetched")
    parser.add_argument("--labels", type=Path, required=True, help="what `data label` wrote")
    parser.add_argument("--choosing", action="store_true", help="leave the locked papers out")
    parser.add_argument("--no-peers", action="store_true")
    parser.add_argument("--members", type=int, default=8)
    parser.add_argument("--parts", default="paper,system,region,locked")
    options = parser.parse_args()
    parts = options.parts.split(",")
    sets = PublishedSets(options.sets)
    every = sets.rows()
    # The corpus cites no papers, so whatever it shares with one goes before anything is held out.
    published = [row for row in every if row.collection != PHASE_CORPUS]
    published += [row for row in without_repeats(every) if row.collection == PHASE_CORPUS]
    if options.choosing:
        published = [row for row in published if not is_locked_paper(row)]
    settings = {"members": options.members}
    teachers = read_equilibria(options.labels), sets.solvus()
    run = partial(
        run_trial, published, teachers=teachers, settings=settings, with_peers=not options.no_peers
    )

    if "paper" in parts:
        trial = run(five_folds(published, paper_of), with_intervals=True)
        report("By paper", trial, MEASURES | WITHOUT_PEERS)
        columns = [errors_by_model(trial, *measure)[0] for measure in MEASURES.values()]
        every = [[name, *(f"{c[name].mean():.1f}" for c in columns)] for name in trial.means]
        print(markdown(["model", *MEASURES], every))
        report_odds(trial)
    if "system" in parts:
        trial = run(five_folds(published, system_of))
        report("By element system", trial, MEASURES)
    if "region" in parts:
        rows = [error_row(k, run([inside]), "yield_mpa", inside) for k, inside in REGIONS.items()]
        print(f"## Yield in regions held out whole\n\n{markdown(HEADER, rows)}", flush=True)
    if "locked" in parts and not options.choosing:
        trial = run([is_locked_paper], with_intervals=True)
        report("The locked papers", trial, MEASURES)
        report_odds(trial)


main()
