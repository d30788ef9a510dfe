import pytest

from hea_design import InputError, Phase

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
