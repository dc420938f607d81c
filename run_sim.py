"""The same as the `muddylab` command. With no arguments, five children are tutored and play."""

from muddylab.cli import run

if __name__ == "__main__":
    run()
