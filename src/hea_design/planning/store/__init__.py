"""A campaign's folder: its settings, its journal, and what goes into them."""
