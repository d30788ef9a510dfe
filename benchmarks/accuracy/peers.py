"""The models that ours is compared with. Each gets descriptors and fits the latent scale."""

import warnings

import numpy as np
from sklearn.compose import TransformedTargetRegressor
from sklearn.ensemble import ExtraTreesClassifier, ExtraTreesRegressor, VotingRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import ConstantKernel, Matern, WhiteKernel
from sklearn.model_selection import GroupKFold
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from splits import has_route
from xgboost import XGBRegressor

from hea_design.alloys import Origin
from hea_design.alloys.elements import DEFAULT_ELEMENTS
from hea_design.models.inputs import encode
from hea_design.models.network.features import element_constants
from hea_design.models.training.distillation import flat_features
from hea_design.models.training.labels import Labels
from hea_design.models.training.phases import observation_weights

warnings.filterwarnings("ignore", category=ConvergenceWarning)


def peer_features(dataset):
    """Fractions, our own descriptors, the route's numbers and Larson-Miller terms."""
    inputs = encode(dataset.alloys, DEFAULT_ELEMENTS, dataset.conditions)
    return flat_features(element_constants(DEFAULT_ELEMENTS), inputs)


def extra_trees():
    return ExtraTreesRegressor(300, max_features=0.5, random_state=0)


def xgboost():
    return XGBRegressor(
        n_estimators=600, learning_rate=0.03, max_depth=5, subsample=0.8, colsample_bytree=0.5
    )


class GaussianProcess:
    """A Matérn process on inputs scaled by their relevance."""

    def fit(self, features, values):
        self.scaler = StandardScaler().fit(features)
        scaled = self.scaler.transform(features)
        # Relevance from trees stands in for fitting 60 lengths to a few hundred rows.
        trees = ExtraTreesRegressor(50, max_features=0.3, random_state=0).fit(scaled, values)
        self.relevance = np.sqrt(trees.feature_importances_)
        kernel = ConstantKernel() * Matern(2.0, nu=1.5) + WhiteKernel(0.1)
        sample = np.random.default_rng(0).permutation(len(values))[:500]
        tuned = GaussianProcessRegressor(kernel, normalize_y=True)
        tuned.fit(scaled[sample] * self.relevance, values[sample])
        self.process = GaussianProcessRegressor(tuned.kernel_, optimizer=None, normalize_y=True)
        self.process.fit(scaled * self.relevance, values)
        return self

    def predict(self, features):
        return self.process.predict(self.scaler.transform(features) * self.relevance)


def paper_network():
    """The paper's 3-47 network with min-max scaling; the mean of three starts."""
    networks = [
        (
            str(seed),
            MLPRegressor(
                hidden_layer_sizes=(3, 47),
                learning_rate_init=0.01,
                max_iter=300,
                random_state=seed,
                tol=1e-6,
                n_iter_no_change=30,
            ),
        )
        for seed in range(3)
    ]
    return make_pipeline(
        MinMaxScaler(clip=True),
        TransformedTargetRegressor(VotingRegressor(networks), transformer=MinMaxScaler()),
    )


PEERS = {
    "extra trees": extra_trees,
    "XGBoost": xgboost,
    "Gaussian process": GaussianProcess,
    "the paper's network": paper_network,
}


def conformal_trees(features, values, papers, new_features):
    """90 % intervals around extra trees, sized on held-out papers: even, and by their spread."""

    def centre_and_spread(trees, rows):
        each = np.array([tree.predict(rows) for tree in trees.estimators_])
        return each.mean(axis=0), each.std(axis=0) + 0.1 * values.std()

    errors, spreads = np.zeros((2, len(values)))
    for train, test in GroupKFold(5).split(features, groups=papers):
        trees = extra_trees().set_params(n_estimators=100).fit(features[train], values[train])
        centre, spreads[test] = centre_and_spread(trees, features[test])
        errors[test] = abs(centre - values[test])
    centre, spread = centre_and_spread(extra_trees().fit(features, values), new_features)
    halves = np.quantile(errors, 0.9), np.quantile(errors / spreads, 0.9) * spread
    return [(centre - half, centre + half) for half in halves]


def phase_peers(train, test):
    """Extra trees in three settings. Each gives the chance of each class and second phase."""
    known, new, labels = peer_features(train), peer_features(test), Labels.of(train)
    in_bulk = [row.alloy.route.origin != Origin.FILM for row in train]
    settings = {
        "extra trees, sets with routes": (list(map(has_route, train)), 1, np.ones(len(train))),
        "extra trees, all sets": (in_bulk, 1, np.ones(len(train))),
        "extra trees, all sets, our weights": (in_bulk, 2, observation_weights(train)),
    }
    for name, (used, leaf, weights) in settings.items():
        trees = ExtraTreesClassifier(300, max_features=0.3, min_samples_leaf=leaf, random_state=0)
        rows = labels.phase.any(axis=1) & used
        trees.fit(known[rows], labels.phase[rows].argmax(axis=1), weights[rows])
        classes = trees.predict_proba(new)
        rows &= np.isfinite(labels.second).all(axis=1)
        trees.fit(known[rows], labels.second[rows], weights[rows])
        yield name, np.column_stack([classes, *(p[:, 1] for p in trees.predict_proba(new))])
