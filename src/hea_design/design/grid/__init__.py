"""The recipes that a lab can weigh and set, as genes. `recipes.py` is the way in."""
