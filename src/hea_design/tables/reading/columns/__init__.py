"""What each column holds. `layout.py` is the way in."""
