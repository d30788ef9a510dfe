"""Metallurgy as pure functions of arrays: descriptors, kinetics, strength and the solidus."""
