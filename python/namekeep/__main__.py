"""The `namekeep` program."""

import os
import signal
import sys

from . import _native


def main() -> int:
    """Runs the program with the signals that Python found, and not those that it set up."""
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    if sys.argv[1:2] == ["compare"]:
        from ._compare.command import run_command

        return run_command(sys.argv[2:])
    return _native.main([os.fsencode(word) for word in sys.argv])


if __name__ == "__main__":
    sys.exit(main())
