"""The reproduction of Metals 11(10), 1559 (2021)."""
