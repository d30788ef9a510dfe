"""A table of results into the ledger, each measurement once. `recorder.py` is the way in."""
