"""Choosing the next round of melts. `rounds.py` is the way in."""
