"""What an alloy is predicted to do. `surrogate.py` is the way in."""
