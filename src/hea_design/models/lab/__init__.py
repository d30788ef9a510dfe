"""A Gaussian process on one lab's results, over any model. `conditioning.py` is the way in."""
