"""Training new networks. `ensemble.py` is the way in."""
