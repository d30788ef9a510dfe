"""Recipes along the front of a goal, or why there are none. `search.py` is the way in."""
