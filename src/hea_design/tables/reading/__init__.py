"""From a lab's file to measurements: cells, then headers, then rows. `reader.py` is the way in."""
