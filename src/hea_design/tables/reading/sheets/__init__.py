"""Files, data frames and records as rows of cells, and where the header and the data lie."""
