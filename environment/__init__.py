"""The Mesa classroom, and the settings that fill it."""
