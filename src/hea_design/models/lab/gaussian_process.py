"""A model's error in one lab, as a Gaussian process on a fixed number of centres.

On the latent scale, a lab measures

    mean(x) + local_sd(x) f(x) + offset_sd(x) b + repeat scatter

where f has unit variance and the covariance of `Kernel`, and b is one number a property. The three
variances sum to the model's own, `model_sd² + noise_sd²`. Every function here is pure, and takes
NumPy or JAX arrays.
"""

from typing import NamedTuple

import numpy as np

from hea_design.alloys.phase import PHASES
from hea_design.alloys.properties import PROPERTIES
from hea_design.models.arrays import Array, library_of
from hea_design.models.inputs import Inputs
from hea_design.models.outputs import IS_ROOT, Outputs
from hea_design.models.similarity import squared_distances

# The kernel is a sum of Gaussians, fitted to the errors on held-out papers. For each: its share in
# properties and in phases, its length in the embedding, and its length in at% exchanged.
KERNEL_PARTS = np.array(
    [
        (0.42, 0.35, 0.5, np.inf),  # like recipes
        (0.25, 0.05, 0.12, np.inf),  # this very recipe
        (0.15, 0.10, 3.0, np.inf),  # a whole family
        (0.18, 0.50, 4.0, 7.0),  # this composition, on any route
    ]
)
_PART_SHARES, _PART_LENGTHS = np.hsplit(KERNEL_PARTS, 2)
LAB_OFFSET = -1  # its place among a property's weights
# Shares of the variance between labs. The rest is how a lab differs on one kind of alloy.
REPEAT_SHARE = 0.3
OFFSET_SHARE = 0.6
_LEAST_BETWEEN_LABS = np.array([each.least_lab_sd for each in PROPERTIES.values()], np.float32)
_TEST_DISTANCE = 2.0  # between tension and compression
_TEST_TEMP_SCALE_C = 400.0
_RAREST_PHASE = 1e-5


class Kernel(NamedTuple):
    """The correlation of the model's errors between `locations`."""

    shares: Array  # (2, parts): for properties, then for phases
    scales: Array  # (parts, d): 1 over each part's length in each coordinate

    def distances(self, first: Array, second: Array) -> Array:
        """Squared distances (parts, n, m), each in its part's own lengths."""
        return squared_distances(first * self.scales[:, None], second * self.scales[:, None])

    def correlations(self, distances: Array) -> Array:
        """(2, n, m), from `distances`: for properties, then for phases."""
        xp = library_of(distances, self.shares)
        return xp.tensordot(self.shares, xp.exp(-distances / 2), axes=1)

    def between(self, first: Array, second: Array) -> Array:
        """The correlation (n, m) of errors in a property."""
        return self.correlations(self.distances(first, second))[0]


class Posterior(NamedTuple):
    """What was learned, on m centres. Unused centres hold zeros."""

    shares: Array  # the kernel is kept, so that a saved model outlives a change of its constants
    scales: Array
    origin: Array  # (d,): subtracted from locations, so that distances keep their precision
    centres: Array  # (m, d)
    whitening: Array  # (m, m): turns kernel values into features with independent unit weights
    reach: Array  # (m,): how far around each centre the rows give support, in the first length
    phase_weights: (
        Array  # (m, k): of each centre's correlation, on the log odds of `with_phases_moved`
    )
    weight_mean: Array  # (p, m + 1): the last weight is the lab's offset
    weight_covariance: Array  # (p, m + 1, m + 1)
    repeat_scale: Array  # (p,): this lab's repeat variance over the usual one
    # What `weight_mean` gains for an alloy whose grain size is given. Stored models may lack it.
    weight_by_grain: Array = None

    @property
    def kernel(self) -> Kernel:
        """The first two fields."""
        return Kernel(self.shares, self.scales)


class ErrorShares(NamedTuple):
    """The standard deviations, each (n, p), that a model's uncertainty is split into."""

    local: Array
    offset: Array
    repeat: Array

    @classmethod
    def of(cls, outputs: Outputs) -> ErrorShares:
        """The split for these predictions."""
        xp = library_of(outputs.mean)
        # No lab's practice makes a brittle alloy ductile.
        felt = xp.where(IS_ROOT, xp.tanh(xp.maximum(outputs.mean, 0) / 4), 1)
        between = xp.minimum(xp.maximum(outputs.noise_sd, _LEAST_BETWEEN_LABS), outputs.sd)
        offset, repeat = OFFSET_SHARE**0.5 * between * felt, REPEAT_SHARE**0.5 * between
        return cls((outputs.sd**2 - offset**2 - repeat**2 + 1e-10) ** 0.5, offset, repeat)


def locations(inputs: Inputs, outputs: Outputs) -> Array:
    """Where each alloy and test lies, (n, d)."""
    xp = library_of(outputs.embedding)
    test = [_TEST_DISTANCE * inputs.compression, inputs.test_temp_c / _TEST_TEMP_SCALE_C]
    return xp.concat([outputs.embedding, xp.stack(test, axis=1), inputs.fractions], axis=1)


def kernel_of(embedding_size: int, elements: int) -> Kernel:
    """The kernel over `locations` of these sizes."""
    lengths = _PART_LENGTHS * (1, 2**0.5 / 100)
    return Kernel(_PART_SHARES.T, np.repeat(1 / lengths, [embedding_size + 2, elements], 1))


def basis(features: Array, spread: ErrorShares) -> Array:
    """What each weight adds to each property of each alloy, (p, n, m + 1)."""
    parts = [spread.local.T[:, :, None] * features, spread.offset.T[:, :, None]]
    return library_of(features).concat(parts, axis=2)


def with_phases_moved(outputs: Outputs, log_odds: Array) -> Outputs:
    """The outputs with `log_odds` added to the six classes and then to any second phases.

    The properties follow the classes.
    """
    xp, second = library_of(log_odds), log_odds[:, len(PHASES) :]
    log_odds = log_odds[:, : len(PHASES)]
    odds = (outputs.phase_probability + _RAREST_PHASE) * xp.exp(
        log_odds - log_odds.max(1, keepdims=True)
    )
    probability = odds / odds.sum(1, keepdims=True)
    moved = ((probability - outputs.phase_probability)[:, :, None] * outputs.phase_shift).sum(1)
    return outputs._replace(
        mean=outputs.mean + moved,
        phase_probability=probability,
        phase_shift=outputs.phase_shift - moved[:, None],
        second_log_odds=outputs.second_log_odds + second,
    )


def corrected(posterior: Posterior, inputs: Inputs, prior: Outputs) -> Outputs:
    """The base model's outputs, given what the lab has measured."""
    xp = library_of(prior.mean)
    places = locations(inputs, prior) - posterior.origin
    distances = posterior.kernel.distances(places, posterior.centres)
    correlations = posterior.kernel.correlations(distances)
    features = correlations[0] @ posterior.whitening
    spread = ErrorShares.of(prior)
    rows = basis(features, spread)
    unreached = spread.local**2 * xp.maximum(1 - (features**2).sum(1, keepdims=True), 0)
    variance = unreached + ((rows @ posterior.weight_covariance) * rows).sum(2).T + 1e-10
    left = xp.minimum(variance / (spread.local**2 + spread.offset**2), 1) ** 0.5
    nearness = 1 - (distances[0] / xp.maximum(posterior.reach, 0.01) ** 2) ** 2
    nearness = xp.where(posterior.reach > 0, nearness, -1e30)
    outputs = with_phases_moved(prior, correlations[1] @ posterior.phase_weights)
    weights = posterior.weight_mean[:, None]
    if posterior.weight_by_grain is not None:
        weights = weights + posterior.weight_by_grain[:, None] * (inputs.grain_size_um > 0)[:, None]
    return outputs._replace(
        mean=outputs.mean + (rows * weights).sum(2).T,
        model_sd=variance**0.5,
        noise_sd=spread.repeat * posterior.repeat_scale**0.5,
        # A strength that was measured no longer hangs on which phase gave it.
        phase_shift=outputs.phase_shift * left[:, None],
        supports=xp.maximum(prior.supports, nearness.max(1, keepdims=True)),
    )


def joint_covariance(posterior: Posterior, inputs: Inputs, prior: Outputs) -> Array:
    """Covariance (p, n, n) of each property between alloys. Its diagonal is the new `model_sd²`."""
    places = locations(inputs, prior).astype(float) - posterior.origin
    features = posterior.kernel.between(places, posterior.centres) @ posterior.whitening
    spread = ErrorShares.of(prior)
    rows = basis(features, spread)
    unreached = posterior.kernel.between(places, places) - features @ features.T
    local = spread.local.T.astype(float)
    reached = rows @ posterior.weight_covariance @ rows.mT
    return local[:, :, None] * unreached * local[:, None, :] + reached
