"""The Mesa child, and the temperaments that it may have."""
