"""What each input does to the yield: the lasso's shares (Figure 6) and the network's Table 6."""

from collections.abc import Iterator
from dataclasses import dataclass

import jax
import numpy as np

from hea_design.alloys.elements import PAPER_ELEMENTS
from hea_design.models.arrays import Array, Weights
from hea_design.models.paper.network import run_network
from hea_design.paper import published
from hea_design.paper.accuracy import Fits
from hea_design.paper.findings import Figure
from hea_design.paper.lasso import lasso
from hea_design.paper.rows import COLUMNS, Rows

_ELEMENTS = len(PAPER_ELEMENTS)


@dataclass(frozen=True, eq=False)
class Influence:
    """Table 6 for each seed, as (seeds, rows, 30) in MPa.

    `as_published` raises one scaled input by 1 and takes away the *measured* yield, so it carries
    the network's own error. `true` is the derivative: per at% with the other elements giving way in
    proportion, or per unit of a process column.
    """

    as_published: np.ndarray
    true: np.ndarray
    lasso_shares_pct: np.ndarray  # (15,): signed shares of the composition lasso's weights

    @classmethod
    def of(cls, fits: Fits) -> Influence:
        """Derivatives the fitted yield networks at every row."""
        rows, inputs = fits.rows, fits.rows.task("all inputs", "yield").inputs
        raised, slopes = jax.device_get(_probe(fits.yield_networks, inputs))
        slopes = slopes * np.ptp(rows.yield_mpa[rows.trains]) / rows.scaling(rows.columns).span
        slopes[..., :_ELEMENTS] = _on_simplex(slopes[..., :_ELEMENTS], rows)
        weights = lasso(rows, "composition")[0]
        as_published = rows.in_units("yield", raised) - rows.measured["yield"]
        return cls(as_published, slopes, 100 * weights / abs(weights).sum())

    def signs_agreeing(self, table: np.ndarray) -> np.ndarray:
        """(seeds, 15): whether an element's sign in most rows is the one that the paper found."""
        found = np.array(published.POSITIVE_ROWS_PCT) > 50
        return (((table > 0).mean(axis=1) > 0.5) == found)[:, :_ELEMENTS]

    def figures(self) -> Iterator[Figure]:
        """Figure 6, the last line of Table 6 both ways, and the agreement in sign."""
        signs = np.array([published.LASSO_SIGNS[symbol] for symbol in PAPER_ELEMENTS])
        for symbol, sign, share in zip(PAPER_ELEMENTS, signs, self.lasso_shares_pct, strict=True):
            label = f"share of {symbol} (published as {('negative', 'zero', 'positive')[sign + 1]})"
            yield Figure("Figure 6", label, "%", None, share)
        same = np.sum(np.sign(self.lasso_shares_pct) == signs)
        yield Figure("Figure 6", "signs as published", "of 15", _ELEMENTS, same)
        for way, table in (("as computed", self.as_published), ("true sensitivity", self.true)):
            section, agreeing = f"Table 6, {way}", self.signs_agreeing(table)
            positive_pct = 100 * (table > 0).mean(axis=1).T
            for name, value, ours in zip(
                COLUMNS, published.POSITIVE_ROWS_PCT, positive_pct, strict=True
            ):
                yield Figure(section, f"rows where {name} strengthens", "%", value, ours)
            for symbol, agrees in zip(PAPER_ELEMENTS, agreeing.T, strict=True):
                label = f"seeds with the published sign of {symbol}"
                yield Figure(section, label, "%", None, 100 * agrees.mean())
            yield Figure(section, "signs as published", "of 15", _ELEMENTS, agreeing.sum(axis=1))
        alike_pct = 100 * ((self.as_published > 0) == (self.true > 0)).mean(axis=1).T
        for symbol, ours in zip(PAPER_ELEMENTS, alike_pct, strict=False):
            yield Figure("Table 6, both ways", f"rows with one sign for {symbol}", "%", None, ours)


@jax.jit
def _probe(networks: Weights, inputs: Array) -> tuple[Array, Array]:
    def probe(network: Weights) -> tuple[Array, Array]:
        raised = (inputs[:, None] + np.eye(len(COLUMNS))).reshape(-1, len(COLUMNS))
        slopes = jax.grad(lambda rows: run_network(network, rows).sum())(inputs)
        return run_network(network, raised).reshape(inputs.shape), slopes

    return jax.lax.map(probe, networks)


def _on_simplex(slopes: np.ndarray, rows: Rows) -> np.ndarray:
    at_pct = rows.columns[:, :_ELEMENTS]
    fractions = at_pct / at_pct.sum(axis=1, keepdims=True)
    return (slopes - np.sum(slopes * fractions, axis=-1, keepdims=True)) / (1 - fractions)
