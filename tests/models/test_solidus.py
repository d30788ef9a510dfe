import jax
import numpy as np
import pytest

from hea_design.alloys import Composition
from hea_design.alloys.elements import DEFAULT_ELEMENTS
from hea_design.models.physics.solidus import solidus_c, solidus_weights

ELEMENTS = (*DEFAULT_ELEMENTS, "Si", "Sn", "Y")
WEIGHTS = solidus_weights(ELEMENTS)
value_and_gradient = jax.jit(jax.value_and_grad(lambda fractions: solidus_c(WEIGHTS, fractions)))


def solidus_of(formula):
    at_pct = Composition(formula)
    value, gradient = value_and_gradient(np.array([at_pct.get(e, 0) / 100 for e in ELEMENTS]))
    assert np.isfinite(gradient).all()
    return value


@pytest.mark.parametrize(
    ("formula", "treated_at_c"),
    [
        ("CoCrFeMnNi", 1200),
        ("CoCrNi", 1200),
        ("CoNiV", 1200),
        ("Al0.3CoCrFeNi", 1250),
        ("(CoCrNi)94Al3Ti3", 1200),
        ("(FeCoNi)86Al7Ti7", 1150),
        ("HfNbTaTiZr", 1400),
        ("AlMo0.5NbTa0.5TiZr", 1400),
    ],
)
def test_usual_treatments_are_allowed(formula, treated_at_c):
    assert solidus_of(formula) - 50 >= treated_at_c


@pytest.mark.parametrize(
    ("formula", "molten_by_c"),
    [
        ("CoCrCuFeNi", 1150),
        ("Ni24Zr76", 1000),
        ("Co22Zr78", 1000),
        ("Ni24Ti76", 1000),
        ("CoCrFeNiZr0.1", 1200),
        ("Ni60Nb40", 1200),
        ("Ni87Hf13", 1200),
        ("MnNi", 1050),
        ("CuMn", 900),
        ("Al80Ni20", 700),
        ("Fe83C17", 1160),
        ("NbZr", 1900),
        ("CoCrFeNiSn0.1", 1100),
        ("CoCrFeNiY0.1", 1200),
    ],
)
def test_early_liquids_are_seen(formula, molten_by_c):
    assert solidus_of(formula) < molten_by_c


def test_a_pure_metal_melts_at_its_melting_point():
    assert solidus_of("Ni") == pytest.approx(1455, abs=2)
