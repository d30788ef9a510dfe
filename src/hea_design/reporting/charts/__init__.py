"""Charts, as plain plotly specifications."""
