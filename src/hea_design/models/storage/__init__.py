"""A model's folder, and the migration of older ones."""
