import numpy as np
import pytest
from sklearn.neural_network import MLPRegressor

from hea_design.models.paper.training import LEARNING_RATE, initial_networks, train_networks
from hea_design.paper.rows import Rows
from hea_design.paper.sweep import ALL_SIZES, SOME_SIZES, STACK


def test_a_masked_network_trains_as_scikit_learn_trains_one_of_its_own_size():
    task = Rows.printed().task("all inputs", "yield")
    start = initial_networks(np.random.default_rng(0), task, [(7, 12)] * STACK, (25, 25))
    trained, predicted = train_networks(start, task, 30)
    assert not trained["kernel0"][:, 7:].any() and not trained["kernel2"][..., 12:].any()

    inputs, targets = task.inputs[task.trains], task.targets[task.trains, 0]
    settings = {"alpha": 0, "shuffle": False, "epsilon": 1e-10, "random_state": 0}
    peer = MLPRegressor(hidden_layer_sizes=(7, 12), learning_rate_init=LEARNING_RATE, **settings)
    peer.partial_fit(inputs, targets)  # makes its arrays, which are then replaced
    del peer._optimizer
    for layer, (ins, outs) in enumerate([(30, 7), (7, 12), (12, 1)]):
        peer.coefs_[layer][:] = start[f"kernel{layer}"][0, :outs, :ins].T
        peer.intercepts_[layer][:] = 0
    for _ in range(30):
        peer.partial_fit(inputs, targets)
    assert predicted[0, :, 0] == pytest.approx(peer.predict(task.inputs), abs=2e-3)


def test_test_rows_play_no_part_in_training():
    task = Rows.printed().task("all inputs", "yield")
    start = initial_networks(np.random.default_rng(0), task, [(7, 12)] * STACK, (25, 25))
    task = task._replace(trains=task.trains & (np.arange(44) > 7))
    spoilt = task._replace(targets=np.where(task.trains[:, None], task.targets, 9))
    assert np.array_equal(train_networks(start, task, 5)[1], train_networks(start, spoilt, 5)[1])


def test_the_sweep_holds_every_size_in_whole_stacks():
    assert len(set(ALL_SIZES)) == 2600 and (3, 47) in ALL_SIZES
    assert set(SOME_SIZES) < set(ALL_SIZES) and len(SOME_SIZES) % STACK == 0


def test_corrected_routes_give_back_the_printed_columns_but_for_the_corrections():
    printed, corrected = Rows.printed(), Rows.corrected()
    same = printed.columns[[printed.ids.index(name) for name in corrected.ids]]
    changed = abs(same - corrected.columns).max(axis=1) > 0.1
    assert set(np.array(corrected.ids)[changed]) == {"17", "26", "29", "1t"}
