"""What a deploy and the memory file cost the brick, and how a class deploy grows.

usage: python tests/benchmarks/deploy.py [--bricks N]
Needs sshd, and what counting.py needs. Brick times are estimates from instruction counts.
"""

import argparse
import os
import re
import resource
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from counting import INSTRUCTION_S, OLD, Counter

from animat.memory import memory_file
from support.programs import animat
from support.sshd import Sshd

LINK = [7, 0, 1234, [["r12c13", 1, 0.9375, 6.0, 1.0, 0, 0, 1]]]
PRELUDE = """
import gc, main
gc.disable()  # As the robot does while it starts.
from animat.memory.memory_file import assemble, encode_record
from animat_robot.storage.memory_store import MemoryStore
from animat_robot.storage.settings_file import read_settings
store = MemoryStore("memory.animat")
"""


def deploy(*args):
    done = animat("deploy", "--no-self-test", *args)
    assert done.returncode == 0, done.stderr
    return done.stdout


def brick_costs(root):
    counter = Counter(OLD, root)

    def brick_s():
        return sum(counter.counts()) * INSTRUCTION_S

    with Sshd(root, "1") as sshd:
        (sshd.bin / "python3").unlink()
        sshd.program("python3", f'exec {counter.wrapper} python "$@"')
        size = re.search(r"\d+ kB", deploy(*sshd.login))[0]
        print(f"first deploy: {size} sent, {brick_s():.0f} s to compile and switch")
        deploy(*sshd.login)
        print(f"redeploy: {brick_s():.0f} s")

    def cost_ms(code):
        environment = os.environ | {"PYTHONHASHSEED": "0"}
        command = [
            counter.wrapper,
            "python",
            "-B",
            "-c",
            PRELUDE + code + "\nimport os; os._exit(0)",
        ]
        subprocess.run(command, cwd=sshd.robot, env=environment, check=True)
        return 1000 * brick_s()

    idle = cost_ms("")
    print(f"reading robot.ini: {cost_ms('read_settings(main.HOME)') - idle:.0f} ms")
    encoding = cost_ms(f"link = {LINK}\nfor _ in range(500): encode_record('e:r1c1|N', link)")
    print(f"encoding a record: {(encoding - idle) / 500:.2f} ms")
    for records in (800, 8000):
        data = memory_file.encode({f"e:r{number}c1|N": LINK for number in range(records)})
        (sshd.robot / "memory.animat").write_bytes(data)
        load = cost_ms("kept = store.load()")
        save = cost_ms("kept = store.load(); store.save(assemble(list(store.lines.values())))")
        print(
            f"{records} records, {len(data) // 1000} kB: "
            f"load {load - idle:.0f} ms, save {save - load:.0f} ms"
        )


def class_cost(root, count):
    with ExitStack() as stack:
        bricks = [stack.enter_context(Sshd(root, f"{count}-{n}")) for n in range(count)]
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        deploy(*(brick.address for brick in bricks), "--key", bricks[0].key, "--timeout", 300)
        cpu = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
        logins = sum(brick.logins for brick in bricks)
        print(f"{count} bricks: {cpu:.1f} s of desktop CPU, {logins} logins")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--bricks", type=int, default=30)
    count = parser.parse_args().bricks
    with tempfile.TemporaryDirectory() as folder:
        os.environ["ANIMAT_HOME"] = folder
        os.environ["PATH"] += os.pathsep + "/usr/sbin"
        brick_costs(Path(folder))
        for bricks in (1, count):
            class_cost(Path(folder), bricks)


if __name__ == "__main__":
    main()
