"""`python -m animat_desktop` is the `animat` command."""

import sys

from animat_desktop.cli import main

if __name__ == "__main__":
    sys.exit(main())
