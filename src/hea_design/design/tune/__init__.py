"""The smallest useful change to one alloy. `tune.py` is the way in."""
