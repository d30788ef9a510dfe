"""Campaigns: rounds of experiments that learn from their results."""
