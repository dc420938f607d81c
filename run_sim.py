"""The same as the `muddylab` command. With no arguments, five children are tutored and play."""

from muddylab.cli import main

if __name__ == "__main__":
    main()
