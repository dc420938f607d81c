"""The example puzzle files, which `environment.puzzle_files` finds by name."""
