"""Many games and many classes: each experiment returns a table and can write a folder."""
