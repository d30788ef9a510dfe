"""Tuning an alloy that a lab already makes. `tune.py` is the way in."""
