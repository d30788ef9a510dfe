"""One module for each kind of result, with its `chart` and its `page`."""
