"""Install from a wheel, a source archive and a git URL, outside the checkout, and use each.

It installs what is committed, and needs a package index. Each install must play the demo, and
write a bundle that passes its self-test on the virtual brick, under Python 3.5.

    python tests/benchmarks/install.py python3.10 python3.13
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from animat_desktop.maze import Maze
from animat_desktop.sim.world import World
from animat_desktop.virtual_brick import VirtualBrick
from animat_robot.settings import Settings

ROOT = Path(__file__).parents[2]


def run(*command, cwd):
    began = time.monotonic()
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    if done.returncode or "Traceback" in done.stderr:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")
    return time.monotonic() - began


def sources(folder):
    run("git", "clone", ROOT, "clone", cwd=folder)
    run(sys.executable, "-m", "build", "--outdir", "dist", "clone", cwd=folder)
    return {
        "wheel": next(folder.glob("dist/*.whl")),
        "sdist": next(folder.glob("dist/*.tar.gz")),
        "git": "git+" + (folder / "clone").as_uri(),
    }


def self_test(bundle):
    report = bundle / "self-test.txt"
    with VirtualBrick(World(Maze.parse("...\n.S.\n..."), Settings())) as brick:
        program = brick.start(bundle, "--self-test", output=report)
        brick.run(300, until=lambda: not brick.running)
        if program.poll() != 0:
            sys.exit(report.read_text())


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("pythons", nargs="*", default=["python3.10", "python3.13"])
    pythons = parser.parse_args().pythons
    with tempfile.TemporaryDirectory() as scratch:
        found = sources(Path(scratch))
        print(f"wheel: {found['wheel'].stat().st_size // 1000} kB")
        print("python      from   install s  demo s  bundle s  self-test", flush=True)
        for python in pythons:
            for kind, source in found.items():
                with tempfile.TemporaryDirectory() as folder:
                    run(python, "-m", "venv", "env", cwd=folder)
                    pip, animat = (Path(folder, "env", "bin", name) for name in ("pip", "animat"))
                    install = run(pip, "install", "--no-compile", source, cwd=folder)
                    demo = run(animat, "demo", "--no-browser", "--seconds", "3", cwd=folder)
                    bundle = run(animat, "bundle", "rover", cwd=folder)
                    self_test(Path(folder, "rover"))
                figures = f"{install:9.1f} {demo:7.1f} {bundle:9.1f}"
                print(f"{python:11} {kind:6} {figures}  passed", flush=True)


if __name__ == "__main__":
    main()
