"""Stores the memory file on standard input, and prints the backup's name. Run beside main.py."""

import runpy
import sys

if __name__ == "__main__":
    runpy.run_path("main.py")  # Not as __main__, so it only finds the packages.

    from animat.memory.memory_file import decode
    from animat_robot.lifetime import claim
    from animat_robot.storage import MEMORY_FILE
    from animat_robot.storage.memory_store import MemoryStore

    records, _ = decode(sys.stdin.buffer.read())
    with claim("."):
        print(MemoryStore(MEMORY_FILE).replace(records) or "")
