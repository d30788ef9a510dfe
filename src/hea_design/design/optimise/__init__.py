"""The one optimiser, for searches, tuning and campaigns. `engine.py` is the way in."""
