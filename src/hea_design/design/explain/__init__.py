"""One prediction taken apart. `explanation.py` is the way in."""
