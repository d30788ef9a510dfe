"""Taking one prediction apart. `explanation.py` is the way in."""
