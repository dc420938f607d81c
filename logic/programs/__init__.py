"""Rule files: parsing them, running them, and playing the game by them. See `docs/rules.md`."""
