"""Lab files and published sets in, tables out."""
