"""Whole functions drawn from a `Posterior`, in time proportional to the number of alloys."""

import numpy as np

from hea_design.models.inputs import Inputs
from hea_design.models.lab.gaussian_process import ErrorShares, Posterior, basis, locations
from hea_design.models.outputs import Outputs

_WAVES = 384


class ErrorDraws:
    """Draws of the weights, plus prior draws by random Fourier features, less what the centres
    explain of them (Wilson and others 2020). Draws come in pairs of opposite sign."""

    def __init__(self, posterior: Posterior, error_loadings: np.ndarray, count: int, seed: int):
        rng, self._posterior = np.random.default_rng(seed), posterior
        part = np.searchsorted(posterior.shares[0].cumsum(), (np.arange(_WAVES) + 0.5) / _WAVES)
        scales = posterior.scales[part].T
        self._frequencies = rng.standard_normal(scales.shape) * scales
        loadings = np.asarray(error_loadings, np.float32)[:, None, None]

        def normal(size: int) -> np.ndarray:
            half = rng.standard_normal((len(loadings) + 1, size, (count + 1) // 2), np.float32)
            own, shared = half[:-1], half[-1]
            mixed = loadings * shared + (1 - loadings**2) ** 0.5 * own
            return np.concatenate([mixed, -mixed], axis=2)[..., :count]

        self._amplitudes = normal(2 * _WAVES)
        matrices = posterior.weight_covariance.astype(float)
        factor = np.linalg.cholesky(matrices + 1e-5 * np.eye(matrices.shape[1]))
        self._weights = factor.astype(np.float32) @ normal(matrices.shape[1])
        self._centre_waves = posterior.whitening.T @ self._waves(posterior.centres)

    def at(self, inputs: Inputs, prior: Outputs) -> np.ndarray:
        """The errors (n, count, p), given the base model's outputs."""
        places = locations(inputs, prior).astype(float) - self._posterior.origin
        correlation = self._posterior.kernel.between(places, self._posterior.centres)
        features, spread = correlation @ self._posterior.whitening, ErrorShares.of(prior)
        unreached = (self._waves(places) - features @ self._centre_waves).astype(np.float32)
        errors = spread.local.T[:, :, None] * (unreached @ self._amplitudes)
        errors += basis(features.astype(np.float32), spread) @ self._weights
        return errors.transpose(1, 2, 0)

    def _waves(self, places: np.ndarray) -> np.ndarray:
        angles = (places @ self._frequencies).astype(np.float32)
        return np.concatenate([np.cos(angles), np.sin(angles)], axis=1) / _WAVES**0.5
