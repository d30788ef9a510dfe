"""What each alloy may turn out to be, in many draws from the posterior, and what that would add."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hea_design.alloys.phase import PHASES
from hea_design.alloys.properties import PROPERTIES
from hea_design.design.verdict import Verdict
from hea_design.models.lab.conditioning import error_sampler
from hea_design.models.outputs import from_latent
from hea_design.models.predictions import Predictions
from hea_design.models.surrogate import Surrogate
from hea_design.planning.hypervolume import DRAWS, Rays, merits
from hea_design.planning.records import allowed_phase_of, lower_bounds_of, quantities_of
from hea_design.planning.settings import Settings
from hea_design.tables.tabular import Record

CHUNK = 1024  # alloys whose draws are held at once
# A wide interval mostly means ignorance, and its far end is not to be hoped for. So a draw lies
# at most this far over the median, on the latent scale: about twice the strength.
_BEST_SURPRISE = np.array([p.scale.best_surprise for p in PROPERTIES.values()], np.float32)
_WAVES = 64
_LUCK_LENGTH = 0.15  # in atomic fractions: about 10 at% exchanged


class PosteriorDraws(NamedTuple):
    """n alloys over all draws."""

    reach: np.ndarray  # (n, DRAWS, directions): see `Rays`; zero where a limit is broken
    chance: np.ndarray  # (n,): that the melt survives and has an allowed phase
    succeeds: np.ndarray  # (n, DRAWS): whether it does in each draw

    def gains(self, front: np.ndarray) -> np.ndarray:
        """The hypervolume that each alloy is expected to add to `front` (DRAWS, directions)."""
        return self.chance * (np.maximum(self.reach, front) - front).mean(axis=(1, 2))

    def joined_to(self, front: np.ndarray, rows: Sequence[int] | slice = slice(None)) -> np.ndarray:
        """`front` with these alloys made too."""
        reach = self.reach[rows] * self.succeeds[rows][:, :, None]
        return np.maximum(front, reach.max(axis=0, initial=0))


class PosteriorSampler:
    """Draws from the posterior once, and judges any alloys in them."""

    def __init__(self, model: Surrogate, settings: Settings, sample: Predictions, seed: int):
        """The alloys in `sample` set the scale of each objective, which affects only the noise."""
        self._settings = settings
        self._errors = error_sampler(model, DRAWS, seed)
        allowed = [phase in (settings.goal.phase or PHASES) for phase in PHASES]
        self._allowed = np.array(allowed)
        best = merits(self._quantities(sample, sample.high[:, None]), settings).max(axis=(0, 1))
        self._rays = Rays(np.where(best > 0, best, 1), seed)
        # Like compositions share their luck with the phase, by random Fourier features.
        rng = np.random.default_rng([seed, 1])
        self._frequencies = rng.standard_normal((len(model.elements), _WAVES)) / _LUCK_LENGTH
        self._amplitudes = rng.standard_normal((2 * _WAVES, DRAWS))

    def draws(
        self,
        predictions: Predictions,
        survival: np.ndarray | float = 1.0,
        known: list[Record] | None = None,
    ) -> PosteriorDraws:
        """`known` holds each alloy's experiment record: what was measured is not drawn."""
        outputs, goal = predictions.outputs, self._settings.goal
        errors = self._errors(predictions.inputs)
        errors = np.minimum(
            errors, _BEST_SURPRISE * np.tanh(np.maximum(errors, 0) / _BEST_SURPRISE)
        )
        allowed = outputs.phase_probability * self._allowed + 1e-12
        chance = allowed.sum(axis=1)
        # Only a melt of an allowed phase counts, so only the strength of those phases does.
        mean = outputs.mean + (allowed[..., None] * outputs.phase_shift).sum(1) / chance[:, None]
        values = self._quantities(predictions, from_latent(mean[:, None] + errors))
        if known:
            measured = quantities_of(known)[:, None]
            is_open = lower_bounds_of(known)[:, None] | np.isnan(measured)
            values = np.where(is_open, np.fmax(values, measured), measured)
            observed = allowed_phase_of(known, goal)
            chance = np.where(np.isnan(observed), chance, observed)
        passes = ~Verdict(goal, values).breaks()
        chance = chance * survival
        angles = predictions.inputs.fractions @ self._frequencies
        luck = (np.hstack([np.cos(angles), np.sin(angles)]) @ self._amplitudes).argsort().argsort()
        return PosteriorDraws(
            self._rays.reach(merits(values, self._settings) * passes[..., None]),
            chance,
            (luck + 0.5) / DRAWS < chance[:, None],
        )

    def front_of(self, predictions: Predictions | None, known: list[Record]) -> np.ndarray:
        """The front (DRAWS, directions) of these experiments, pending ones included."""
        front = self._rays.reach(np.zeros((1, 1, len(self._settings.goal.objectives))))[0]
        rows = [row for row, record in enumerate(known) if record["meets_goal"] is not False]
        for start in range(0, len(rows), CHUNK):
            assert predictions is not None
            chunk = rows[start : start + CHUNK]
            made = self.draws(predictions.take(chunk), known=[known[row] for row in chunk])
            front = made.joined_to(front)
        return front

    @staticmethod
    def _quantities(predictions: Predictions, properties: np.ndarray) -> np.ndarray:
        table, fractions = predictions.model.table, predictions.inputs.fractions
        fixed = np.stack([table.density(fractions), table.cost(fractions)], axis=1)[:, None]
        return np.concatenate([properties, fixed.repeat(properties.shape[1], axis=1)], axis=2)
