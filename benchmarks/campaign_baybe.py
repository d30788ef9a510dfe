"""BayBE as a peer: its default Gaussian process and qLogNEHVI, on at% and process settings."""

import warnings
from collections import deque
from unittest.mock import patch

import pandas as pd
from attrs import define, field
from baybe.acquisition import qLogNEHVI
from baybe.objectives import ParetoObjective
from baybe.parameters import NumericalDiscreteParameter
from baybe.recommenders import BotorchRecommender, RandomRecommender
from baybe.searchspace import SearchSpace, SubspaceDiscrete
from baybe.settings import Settings
from baybe.targets import NumericalTarget
from botorch.fit import fit_gpytorch_mll
from campaign_pools import TARGETS, Chooser, Replay, features

OBJECTIVE = ParetoObjective([NumericalTarget(name) for name in TARGETS])
warnings.simplefilter("ignore")


@define
class Informed(BotorchRecommender):
    """Fits its model to the literature too, but seeks to improve on the campaign's own results."""

    literature: pd.DataFrame = field(kw_only=True, eq=False)
    fitted: deque = field(kw_only=True, eq=False)  # the last hyperparameters of each target

    def get_surrogate(self, searchspace, objective, measurements):
        rows = pd.concat([self.literature, measurements]).drop_duplicates(ignore_index=True)
        with patch("botorch.fit.fit_gpytorch_mll", self._fit):
            return super().get_surrogate(searchspace, objective, rows)

    def _fit(self, likelihood):
        """BayBE's own fit at first. A few new rows among 500 then need only a few more steps."""
        options = {}
        if len(self.fitted) == len(TARGETS):
            likelihood.load_state_dict(self.fitted.popleft(), strict=False)
            options = {"maxiter": 5}
        fit_gpytorch_mll(likelihood, optimizer_kwargs={"options": options})
        self.fitted.append({name: p.detach().clone() for name, p in likelihood.named_parameters()})


def chooser(replay: Replay, literature=()) -> Chooser:
    """From cold without `literature`."""
    Settings(random_seed=replay.seed).activate()
    pool = pd.DataFrame(map(features, replay.rows))
    known = pd.DataFrame(filter(None, map(features, literature)), columns=pool.columns, dtype=float)
    both = pd.concat([pool, known]).drop(columns=TARGETS)
    parameters = [
        NumericalDiscreteParameter(name, values.unique())
        for name, values in both.items()
        if values.nunique() > 1
    ]
    names = [parameter.name for parameter in parameters]
    pool, known = pool[names + TARGETS], known[names + TARGETS]
    acquisition = qLogNEHVI(reference_point=replay.reference.tolist())

    fitted: deque = deque()

    def choose(done: list[int]) -> list[int]:
        left = pool.drop(index=done)[names]
        space = SearchSpace(SubspaceDiscrete(parameters=parameters, exp_rep=left))
        measured = pool.loc[done]
        if known.empty:
            recommender = BotorchRecommender(acquisition_function=acquisition)
        else:
            recommender = Informed(
                acquisition_function=acquisition, literature=known, fitted=fitted
            )
            if not done:  # it needs one row to improve on: the least of the literature
                measured = known.loc[[known[TARGETS].prod(axis=1).idxmin()]]
        if measured.empty:
            recommender, measured = RandomRecommender(), None
        size = min(replay.batch_size, len(left))
        return recommender.recommend(size, space, OBJECTIVE, measured).index.tolist()

    return choose
