"""The hottest step that is allowed, against Thermo-Calc's solidus for alloy systems held out.

python benchmarks/solidus.py --sets FOLDER --labels FOLDER
"""

import argparse
from pathlib import Path

import numpy as np

from hea_design.alloys import Alloy, Condition
from hea_design.alloys.elements import DEFAULT_ELEMENTS
from hea_design.alloys.step import SOLIDUS_GAP_C
from hea_design.models.inputs import encode
from hea_design.models.network.features import element_constants, features_of, fit_scaling
from hea_design.models.network.melting import cautious_solidus_c, learned_solidus
from hea_design.models.physics.solidus import solidus_c
from hea_design.models.thermodynamics.teaching import read_equilibria
from hea_design.models.training.loop import folds_of
from hea_design.models.training.melting import train_solidus
from hea_design.tables.published.sets import PublishedSets


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sets", type=Path, required=True)
    parser.add_argument("--labels", type=Path, required=True)
    options = parser.parse_args()
    sets, equilibria = PublishedSets(options.sets), read_equilibria(options.labels)
    tabulated, dataset = sets.solidus_c(), sets.dataset()
    treated = encode(dataset.alloys, DEFAULT_ELEMENTS, Condition())
    constants = element_constants(DEFAULT_ELEMENTS)
    constants["scaling"] = fit_scaling(
        constants, treated.fractions[[r.has_properties for r in dataset]]
    )
    fractions = encode(list(map(Alloy, tabulated)), DEFAULT_ELEMENTS, Condition()).fractions
    systems = np.array([composition.system for composition in tabulated])
    features, rule_c = features_of(constants, fractions), solidus_c(constants["solidus"], fractions)
    folds, (cautious_c, median_c) = folds_of(systems, systems != "", 0), np.zeros((2, len(systems)))
    for fold in np.unique(folds):
        out = folds == fold
        unseen = set(systems[out])
        known = {c: value for c, value in tabulated.items() if c.system not in unseen}
        others = treated.take([alloy.composition.system not in unseen for alloy in dataset.alloys])
        melting = train_solidus(constants, known, equilibria, others, int(fold))
        cautious_c[out] = cautious_solidus_c(constants | {"melting": melting}, features, fractions)[
            out
        ]
        median_c[out] = learned_solidus(melting["members"], features, rule_c)[0][out]

    true_c = np.array(list(tabulated.values()))
    print(f"| {len(true_c)} compositions | mean error, °C | too hot | median gap, °C |")
    print("|---|---|---|---|")
    for name, best_c, safe_c in (("the rule", rule_c, rule_c), ("learned", median_c, cautious_c)):
        gap_c = true_c - (safe_c - SOLIDUS_GAP_C)
        figures = f"{abs(best_c - true_c).mean():.0f} | {(gap_c < 0).mean():.1%}"
        print(f"| {name} | {figures} | {np.median(abs(gap_c)):.0f} |")


if __name__ == "__main__":
    main()
