"""Surrogate models: encoding, physics, networks, training and storage."""
