import numpy as np
import pytest

import hea_design as hd
from hea_design.planning.hypervolume import Rays, merits, on_front, volume
from hea_design.planning.settings import Settings


@pytest.mark.parametrize("objectives", [1, 2, 3, 4])
def test_rays_give_the_exact_hypervolume_but_for_a_constant(objectives):
    scale = 10.0 ** np.arange(objectives)
    points = np.random.default_rng(objectives).uniform(0.1, 1, (12, objectives)) * scale
    reach = Rays(scale, 0).reach(points[:, None])
    assert reach.max(axis=0).mean() / reach[:2].max(axis=0).mean() == pytest.approx(
        volume(points) / volume(points[:2]), rel=0.04
    )


def test_a_lighter_alloy_is_worth_more_and_a_reference_is_worth_nothing():
    goal = hd.Goal(maximize="yield", minimize="density")
    values = np.array([[900, 0, 0, 0, 8, 1], [900, 0, 0, 0, 6, 1], [300, 0, 0, 0, 4, 1.0]])
    assert on_front(merits(values, Settings(goal))).tolist() == [False, True, True]
    beyond = merits(values, Settings(goal, reference={"yield_mpa": 400, "density_g_cm3": 8}))
    assert (beyond.prod(axis=1) > 0).tolist() == [False, True, False]
