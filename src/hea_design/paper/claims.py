"""Verdicts on the paper's claims, worked out from the runs."""

from collections.abc import Iterator

import numpy as np

from hea_design.paper import published
from hea_design.paper.accuracy import Fits, lasso_error_pct
from hea_design.paper.findings import Claim, share_pct
from hea_design.paper.influence import Influence
from hea_design.paper.lasso import READINGS
from hea_design.paper.sweep import Sweep

_ALL, _COMPOSITION = "all inputs", "composition"


def verdict(*shares_pct: float) -> str:
    """A claim holds if every check passes in 3 runs of 4, and fails if none passes in over 1."""
    return "holds" if min(shares_pct) >= 75 else "fails" if max(shares_pct) <= 25 else "in part"


def judge(
    printed: Fits,
    corrected: Fits,
    lasso_splits_pct: dict[str, np.ndarray],
    influence: Influence,
    sweep: Sweep,
) -> Iterator[Claim]:
    """Each of the paper's claims, in the order of its abstract."""
    claimed_pct = published.ACCURACY["network", _ALL, "yield"][0]
    errors = printed.error_pct("network", _ALL)
    reached = share_pct(errors <= claimed_pct)
    yield Claim(
        f"The 3-47 network predicts yield to {claimed_pct} %",
        verdict(reached),
        f"The median seed is at {np.median(errors):.1f} %, and {reached:.0f} % of seeds reach it.",
    )

    right = share_pct(printed.phases_right(_ALL).all(axis=1))
    yield Claim(
        "It gets all eight test phases right",
        verdict(right),
        f"{right:.0f} % of seeds do, by the printed labels. Those swap FCC and BCC.",
    )

    helps = [
        share_pct(
            fits.error_pct("network", _ALL)[:, None] < fits.error_pct("network", _COMPOSITION)
        )
        for fits in (printed, corrected)
    ]
    yield Claim(
        "Process data help the network",
        verdict(*helps),
        f"A network with them beats one without in {helps[0]:.0f} % of pairs of seeds, and in "
        f"{helps[1]:.0f} % on the corrected table.",
    )

    lassos = np.array(
        [[lasso_error_pct(printed.rows, s, r) for r in READINGS] for s in (_ALL, _COMPOSITION)]
    )
    hurts = lassos[0] > lassos[1]
    on_splits = share_pct(lasso_splits_pct[_ALL] > lasso_splits_pct[_COMPOSITION])
    yield Claim(
        "Process data hurt the lasso",
        verdict(share_pct(hurts), on_splits),
        f"They do under {hurts.sum()} of the {len(hurts)} readings of the method. With the yield "
        f"in MPa, they do on {on_splits:.0f} % of random splits.",
    )

    beats = [share_pct(errors < best) for best in (lassos[0].max(), lassos[0].min())]
    yield Claim(
        "With process data, the network beats the lasso",
        verdict(*beats),
        f"{beats[0]:.0f} % of seeds beat the lasso's worst reading ({lassos[0].max():.1f} %), and "
        f"{beats[1]:.0f} % its best ({lassos[0].min():.1f} %).",
    )

    by_test, fairly = (sweep.error_pct[sweep.chosen[way]] for way in ("test", "validation"))
    again = sweep.retrained_pct["test"]
    yield Claim(
        "The best test error among the sizes is what that size achieves",
        verdict(share_pct(again <= by_test)),
        f"Of {len(sweep.sizes)} sizes, {sweep.chosen_size('test')} is best on the test rows, at "
        f"{by_test:.1f} %; from new seeds its median is {np.median(again):.1f} %. Chosen without "
        f"the test rows, {sweep.chosen_size('validation')} gives {fairly:.1f} %.",
    )

    signs = [influence.signs_agreeing(t) for t in (influence.as_published, influence.true)]
    firm = [int(np.sum(agreeing.mean(axis=0) >= 0.75)) for agreeing in signs]
    yield Claim(
        "Table 6 shows which elements strengthen",
        verdict(*(100 * count / signs[0].shape[1] for count in firm)),
        f"Three seeds in four give the published sign for {firm[0]} of the 15 elements as the "
        f"paper computed it, and for {firm[1]} as true sensitivities.",
    )
