"""The figures that Metals 11, 1559 (2021) reports."""

# (model, inputs, property): mean error in per cent, mean difference in units, and "R²"
ACCURACY = {
    ("network", "all inputs", "yield"): (19.6, 205, 0.9068),
    ("network", "composition", "yield"): (33.9, 241, 0.8117),
    ("network", "all inputs", "elongation"): (40.2, 4.3, 0.7950),
    ("lasso", "all inputs", "yield"): (31.1, 233, 0.8475),
    ("lasso", "composition", "yield"): (26.1, 233, 0.8363),
}
# Tables 4 and 5: the predicted yield of each test row, MPa
TEST_YIELDS_MPA = {
    ("network", "all inputs"): (735, 244, 1651, 1141, 148, 1231, 1537, 536),
    ("network", "composition"): (617, 317, 1791, 1114, 331, 1343, 1489, 617),
    ("lasso", "all inputs"): (773, 256, 2024, 1056, 0, 1213, 1223, 750),
    ("lasso", "composition"): (742, 257, 2007, 1026, 81, 1271, 1217, 722),
}
# Mean error in per cent of the transition and the refractory test rows
GROUP_ERRORS_PCT = {
    ("network", "all inputs"): (27.0, 14.0),
    ("network", "composition"): (52.0, 15.9),
    ("lasso", "all inputs"): (46, 16),
    ("lasso", "composition"): (34, 18),
}
PHASES_RIGHT = {"all inputs": 8}
LASSO_TRAINING_ERROR_PCT = 14
LASSO_INPUTS_USED = 28
# Figure 6 is described in the text by its signs alone.
LASSO_SIGNS = {
    **dict.fromkeys(("Al", "Mo", "Zr", "Ti", "Ta", "Cu", "Cr"), 1),
    **dict.fromkeys(("V", "Nb", "Hf", "Ni", "Co", "Fe"), -1),
    **dict.fromkeys(("Mn", "W"), 0),
}
# Table 6: the per cent of rows in which each of the 30 inputs raises the yield
POSITIVE_ROWS_PCT = (
    82, 20, 75, 14, 18, 70, 16, 7, 89, 70, 98, 98, 7, 89, 98,
    16, 73, 18, 55, 73, 64, 50, 32, 86, 98, 25, 23, 18, 32, 0,
)  # fmt: skip
# Figure 1: where the mean error in per cent and the MSE in MPa² level off, by hidden layers
PLATEAUS = {1: (24, 11_000), 2: (20, 100_000)}
