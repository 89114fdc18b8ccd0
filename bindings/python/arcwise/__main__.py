"""The `arcwise` command."""

import signal
import sys

from . import _native


def main() -> int:
    # The command has its own way with Ctrl-C, and leaves a handler that it finds alone.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.run(sys.argv)


if __name__ == "__main__":
    sys.exit(main())
