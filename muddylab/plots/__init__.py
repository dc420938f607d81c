"""Figures. Each function takes an experiment's table and returns a matplotlib `Figure`."""
