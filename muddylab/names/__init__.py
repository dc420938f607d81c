"""Public names from the lower packages, grouped by what is slow to import for them."""
