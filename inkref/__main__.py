"""Lets `python -m inkref` stand in for the `inkref` command."""

from inkref.cli.main import main

if __name__ == "__main__":
    main()
