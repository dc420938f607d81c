"""`python -m muddylab`."""

from muddylab.cli import main

main()
