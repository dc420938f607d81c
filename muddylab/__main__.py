"""`python -m muddylab`."""

from muddylab.cli import run

run()
