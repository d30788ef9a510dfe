"""One member of the default ensemble: networks that map composition to the constants of laws."""

from typing import NamedTuple

import flax.linen as nn
import jax.numpy as jnp
import numpy as np
from jax.nn import one_hot, sigmoid, softmax, softplus

from hea_design.alloys import Origin, Phase
from hea_design.alloys.phase import PHASES
from hea_design.alloys.step import ZERO_CELSIUS_K
from hea_design.models.descriptors import Descriptors
from hea_design.models.encoding import REDUCTION, TEMP, Array, Inputs
from hea_design.models.microstructure import Kinetics, State, walk

SINGLE_PHASE = np.array([phase in (Phase.FCC, Phase.BCC) for phase in PHASES], np.float32)
_FCC_MATRIX = np.array([1, 0, 0.5, 1, 0, 0], np.float32)
_ROOM_K = 25 + ZERO_CELSIUS_K

# Each constant's textbook value, and how far one unit of the network's output moves it.
_KINETICS = Kinetics(
    activation=(24, 2),
    recrystallisation_onset=(-6, 2),
    log_recrystallisation_rate=(-0.5, 0.2),
    strain_effect=(2, 0.3),
    tempering_onset=(-24, 2),
    log_grain_um=(1.6, 0.5),
    log_growth_exponent=(-1.1, 0.1),
    log_nucleus_um=(0.5, 0.3),
    nucleus_strain_effect=(0.8, 0.1),
    pinning=(0.3, 0.5),
    homogenisation_onset=(4, 2),
    solvus=(0.62, 0.04),
    precipitation_onset=(-5, 2),
    nucleation_by_strain=(4, 1),
    coarsening_onset=(4, 2),
    hot_work_heat=(0, 1),
    slow_cooling=(-1, 0.3),
)
_STRENGTH = {
    "friction": (0, 0.4),
    "second_phase": (5.5, 0.6),
    "cast_effect": (0, 0.15),
    "hall_petch": (6.1, 0.25),
    "work": (7.1, 0.15),
    "work_strain": (-0.5, 0.2),
    "tempering": (0.1, 0.08),
    "precipitation": (-0.5, 1),
    "precipitation_by_strain": (0, 0.3),
    "cast_precipitation": (-1.5, 0.5),
    "thermal_share": (0, 0.5),
    "softening": (0.6, 0.04),
    "log_softening_width": (-2.9, 0.2),
    "fine_grain_softening": (-2, 0.3),
    "compression": (0.05, 0.05),
    "work_embrittlement": (0.3, 0.2),
}
_PRIORS, _SCALES = np.array([*_KINETICS, *_STRENGTH.values()], np.float32).T


class Features(NamedTuple):
    """A batch of compositions, as every member sees it."""

    descriptors: Descriptors
    scaled: Array  # (n, descriptors): about zero mean and unit spread
    amounts: Array  # (n, 2 * elements): two curves of each fraction, both zero at zero
    precipitation_prior: Array  # (n,)


class MemberOutputs(NamedTuple):
    """What one member says of n alloys."""

    mean: Array  # (n, 4), on the latent scale
    log_scale: Array  # (n, 4): of the scatter that it saw in training
    phase_logits: Array  # (n, 6)
    parts_mpa: Array  # (n, 4): solid solution, grain size, cold work, second phases
    root_ductility: Array  # (n, slots)
    states: State  # each (slots + 1, n)


class _Composition(nn.Module):
    """The first layer. Its `by_element` rows grow when a model gains an element."""

    width: int

    @nn.compact
    def __call__(self, features: Features) -> Array:
        amounts = nn.Dense(self.width, use_bias=False, name="by_element")(features.amounts)
        return amounts + nn.Dense(self.width)(features.scaled)


class PhaseHead(nn.Module):
    """Logits of the phase classes from composition and origin, before any process step."""

    classes: int = len(PHASES)
    width: int = 48

    @nn.compact
    def __call__(self, features: Features, origin: Array) -> Array:
        by_origin = nn.Dense(self.width, use_bias=False, kernel_init=nn.initializers.zeros)
        hidden = _Composition(self.width)(features) + by_origin(one_hot(origin, len(Origin))[:, 1:])
        hidden = nn.silu(hidden)
        hidden += nn.silu(nn.Dense(self.width)(hidden))
        return nn.Dense(self.classes)(hidden)


class Member(nn.Module):
    """yield = solid solution + Hall-Petch + cold work + second phases, each scaled by test heat."""

    width: int = 40
    head_width: int = 16

    @nn.compact
    def __call__(self, features: Features, inputs: Inputs) -> MemberOutputs:
        zeros = nn.initializers.zeros
        described = features.descriptors
        logits = PhaseHead()(features, inputs.origin)
        phases = softmax(logits)
        hidden = nn.silu(_Composition(self.width)(features) + nn.Dense(self.width)(phases))
        raw = nn.Dense(len(_PRIORS), kernel_init=zeros)(hidden)
        constants = list((_PRIORS + _SCALES * 4 * jnp.tanh(raw / 4)).T)
        kinetics = Kinetics(*constants[: len(_KINETICS)])
        law = dict(zip(_STRENGTH, constants[len(_KINETICS) :], strict=True))

        origins = one_hot(inputs.origin, len(Origin))
        history = origins @ self.param("origin", zeros, (len(Origin), 3))
        cast = origins[:, 0]
        precipitated = sigmoid(law["cast_precipitation"])
        start = State(
            strain=1 - cast,
            deformed=(1 - cast) * sigmoid(3 * history[:, 0] - 2),
            tempered=0 * cast,
            log_grain_um=2 + 3.3 * cast + 3 * history[:, 1],
            as_cast=cast,
            precipitated=precipitated,
            hardened=precipitated,
        )
        states = walk(start, kinetics, inputs, described.melting_k)
        end = State(*(field[-1] for field in states))

        fit = self.param("solid_solution", zeros, (4,))
        fcc = 5.2 + fit[0] + (0.6 + fit[1]) * (described.log_fcc_strength - 5.3)
        bcc = 6.8 + fit[2] + (0.4 + fit[3]) * (described.log_bcc_strength - 7.2)
        cast_effect = law["cast_effect"] * states.as_cast
        friction = jnp.exp(
            bcc + (phases @ _FCC_MATRIX) * (fcc - bcc) + law["friction"] + cast_effect
        )
        boundaries = jnp.exp(law["hall_petch"] - states.log_grain_um / 2)
        saturation = states.strain / (states.strain + jnp.exp(law["work_strain"]))
        stored = states.deformed * saturation
        work = jnp.exp(law["work"] + law["tempering"] * states.tempered) * stored
        potential = softplus(law["precipitation"] + features.precipitation_prior)
        was_strained = (1 - states.deformed) * saturation
        precipitates = 200 * potential * states.hardened
        precipitates *= jnp.exp(law["precipitation_by_strain"] * was_strained)
        second = (1 - phases @ SINGLE_PHASE) * jnp.exp(law["second_phase"] + cast_effect)
        parts = jnp.stack([friction, boundaries, work, precipitates + second], axis=-1)

        test_k = inputs.test_temp_c + ZERO_CELSIUS_K
        homologous = test_k / described.melting_k
        heating = homologous - _ROOM_K / described.melting_k
        thermal = sigmoid(law["thermal_share"]) * (jnp.exp((_ROOM_K - test_k) / 330) - 1)
        softening = law["softening"] - sigmoid(law["fine_grain_softening"]) * (
            (parts[-1, :, 1] + parts[-1, :, 2]) / parts[-1].sum(-1)
        )
        collapse = sigmoid((softening - homologous) / jnp.exp(law["log_softening_width"])) + 0.005
        tested = parts[-1] * (1 + thermal[:, None] * np.array([1, 0.3, 0.3, 0.3], np.float32))
        tested *= (collapse * jnp.exp(law["compression"] * inputs.compression))[:, None]
        log_yield = jnp.log(tested.sum(-1))

        # The heads see the end state under the test, then the state before each step at 25 °C.
        # They never see the strain, so more rolling acts only through `stored`.
        is_end = (np.arange(len(stored)) == len(stored) - 1)[:, None]
        seen = jnp.stack(
            [
                2 * states.deformed,
                2 * states.deformed * states.tempered,
                states.log_grain_um / 2 - 1.5,
                states.as_cast,
                potential * states.precipitated,
                jnp.log(friction + boundaries + parts[..., 3]) - 6.3,
                is_end * 4 * heating,
                is_end * 3 * (1 - collapse),
            ],
            axis=-1,
        )
        unknown = _unknown_settings(inputs)
        context = jnp.concatenate([hidden, origins[:, 1:]], axis=1)
        head = nn.silu(nn.Dense(self.head_width)(seen) + nn.Dense(self.head_width)(context))
        heads = nn.Dense(5, kernel_init=zeros)(head) + nn.Dense(5, kernel_init=zeros)(hidden)
        embrittled = jnp.exp(-softplus(law["work_embrittlement"]) * stored)
        root_compressive = 10 * sigmoid(heads[..., 0] + 1 * (phases @ _FCC_MATRIX))
        # An alloy that cracks early in compression has next to no ductility in tension.
        tough = sigmoid((root_compressive - 4.8) / 0.9)
        root_tensile = tough * 6 * jnp.exp(0.5 * heads[..., 1]) * embrittled
        last = heads[-1]
        root_strain = jnp.where(
            inputs.compression > 0, root_compressive[-1] * embrittled[-1], root_tensile[-1]
        )
        hardening = jnp.where(inputs.compression > 0, last[:, 2], last[:, 3])
        log_uts = jnp.log(tested.sum(-1) + 60 * collapse * root_strain * jnp.exp(0.5 * hardening))
        log_hardness = jnp.log(tested.sum(-1) + 350 * collapse * jnp.exp(0.5 * last[:, 4])) - 1.25

        doubts = jnp.concatenate(
            [head[-1], unknown, origins[:, 1:], inputs.compression[:, None], phases], axis=1
        )
        log_scale = np.log([0.2, 0.9, 0.15, 0.15]) + nn.Dense(4, kernel_init=zeros)(doubts)
        formed = potential * (end.precipitated - start.precipitated)
        by_state = jnp.stack([formed, 1 - end.as_cast, 1 - cast], axis=1) * cast[:, None]
        logits += nn.Dense(len(PHASES), kernel_init=zeros, use_bias=False)(by_state[:, 1:])
        logits -= (
            SINGLE_PHASE * (formed * jnp.exp(self.param("loss_of_single", zeros, ())))[:, None] * 2
        )
        return MemberOutputs(
            mean=jnp.stack([log_yield, root_strain, log_uts, log_hardness], axis=1),
            log_scale=log_scale,
            phase_logits=logits,
            parts_mpa=tested,
            root_ductility=root_tensile[:-1].T,
            states=states,
        )


def _unknown_settings(inputs: Inputs) -> Array:
    from hea_design.alloys import StepKind
    from hea_design.models.route_summary import is_kind

    rolls = is_kind(inputs.steps, StepKind.ROLL)
    missing = 1 - inputs.known
    return jnp.stack(
        [
            jnp.max(rolls * missing[..., REDUCTION], axis=1),
            jnp.max(((inputs.steps > 0) - rolls) * missing[..., TEMP], axis=1),
        ],
        axis=1,
    )
