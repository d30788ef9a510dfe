"""From a lab's table to measurements: sheets, then columns, then rows. `reader.py` is the way in.

Whatever could change the meaning of a row is either used or reported as a problem.
"""
