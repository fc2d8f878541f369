"""The `spirant` command."""

import signal
import sys

from spirant._native import run_command


def main() -> None:
    # Python's own handler would run only after the command returns.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(run_command(["spirant", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
