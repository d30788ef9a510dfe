"""Measured alloys, and tables of them: read from labs and papers, and written as results."""
