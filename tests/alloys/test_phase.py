import pytest
from hypothesis import given
from hypothesis import strategies as st

from hea_design import InputError, Phase
from hea_design.alloys.phase import NamedPhase, Phases

SPELLINGS = {
    Phase.FCC: ["fcc", "single-phase FCC", "FCC (single phase)", "FCC (A1)", "γ"],
    Phase.BCC: ["BCC", "body-centred cubic", "disordered BCC"],
    Phase.FCC_BCC: ["BCC + FCC", "FCC/BCC", "fcc, bcc and sigma", "FCC_BCC", "dual-phase FCC+BCC"],
    Phase.FCC_IM: [
        "FCC+L1₂",
        "FCC + L1_2",
        "FCC1+FCC2",
        "FCC with minor σ phase",
        "γ + γ′",
        "FCC+HCP",
    ],
    Phase.BCC_IM: ["BCC+BCC", "2 BCC", "BCC + B2", "BCC+Laves(C15)", "BCC (A2) + BCC (B2)"],
    Phase.OTHER: ["other", "HCP", "amorphous", "B2", "BCC (B2)"],
}


@pytest.mark.parametrize(
    ("text", "phase"), [(text, phase) for phase in Phase for text in [*SPELLINGS[phase], phase]]
)
def test_phases_as_people_type_them(text, phase):
    assert Phase.parse(text) is phase


@pytest.mark.parametrize(
    "text", ["FFC", "", "FCC+", "not FCC", "FCC or BCC", "FCC (+BCC?)", "FCC (BCC)"]
)
def test_anything_else_is_refused(text):
    with pytest.raises(InputError, match="use FCC, BCC"):
        Phase.parse(text)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("γ + γ′", "FCC+L12"),
        ("FCC + L1₂ + μ", "FCC+L12+sigma"),
        ("bcc, C14", "BCC+Laves"),
        ("BCC (A2) + BCC (B2)", "BCC+B2"),
        ("FCC + M23C6 + η", "FCC+carbide+other"),
        ("FCC1+FCC2", "FCC+other"),
        ("FCC + precipitates", "FCC+IM"),
    ],
)
def test_names_are_kept(text, names):
    assert str(Phases.parse(text)) == names


@given(st.lists(st.sampled_from([*NamedPhase, None]), min_size=1, max_size=5))
def test_a_list_reads_back_and_says_no_less_than_its_class(found):
    seen = Phases.parse("+".join(name or "IM" for name in found))
    again, whole_class = Phases.parse(str(seen)), Phases.parse(seen.phase)
    assert (str(again), again.phase) == (str(seen), seen.phase)
    assert again == whole_class or (again.refines(whole_class) and not whole_class.refines(again))
