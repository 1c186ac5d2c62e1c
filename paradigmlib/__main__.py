"""`python -m paradigmlib`."""

import sys

from paradigmlib.cli import main

if __name__ == "__main__":
    sys.exit(main())
