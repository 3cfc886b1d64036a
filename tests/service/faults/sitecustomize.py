"""Makes the real parser's subprocess crash or hang on a text file that ends by asking for it. See `samples.Gate`."""

import os
import sys
import time


def _obey(event, arguments):
    if event != "open" or arguments[1] is None or not str(arguments[0]).endswith(".txt"):
        return
    descriptor = os.open(arguments[0], os.O_RDONLY)
    order, _, gate = os.read(descriptor, 1 << 16).decode(errors="replace").rpartition("\n")[2].partition(" ")
    os.close(descriptor)
    if order not in ("CRASH", "HANG"):
        return
    with open(f"{gate}/arrivals", "a") as arrivals:  # noqa: PTH123
        print(os.getpid(), file=arrivals)
    if order == "CRASH":
        os.kill(os.getpid(), 9)
    while not os.access(f"{gate}/open", os.F_OK):
        time.sleep(0.02)


if "pincite.docparser.process.isolation" in sys.orig_argv:
    sys.addaudithook(_obey)
