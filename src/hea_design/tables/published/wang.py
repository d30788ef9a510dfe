"""Wang, Kwon, Kim and Lee, npj Comput. Mater. 9, 60 (2023), supplement 2."""

import os

import pandas as pd

from hea_design.alloys import Alloy, Step
from hea_design.tables.dataset import Dataset, Measurement


def read_wang(path: str | os.PathLike[str]) -> Dataset:
    rows = []
    for r in pd.read_excel(path).to_dict("records"):
        steps = []
        if r["Hom_Temp(K)"]:
            steps.append(Step("homogenize", r["Hom_Temp(K)"] - 273.15))
        if r["CR(%)"]:
            steps.append(Step("roll", reduction_pct=r["CR(%)"]))
        if r["Anneal_Temp(K)"]:
            steps.append(Step("anneal", r["Anneal_Temp(K)"] - 273.15, r["Anneal_Time(h)"]))
        if r["YS(Mpa)"] > r["UTS(Mpa)"]:
            continue
        rows.append(
            Measurement(
                Alloy({k[:-5]: v for k, v in r.items() if "at%" in k}, steps),
                yield_mpa=r["YS(Mpa)"],
                uts_mpa=r["UTS(Mpa)"],
                elongation_pct=r["El(%)"],
                source=r["URL"],
                collection="Wang 2023",
                extra={"citation": r["Ref."]},
            )
        )
    return Dataset(rows)
