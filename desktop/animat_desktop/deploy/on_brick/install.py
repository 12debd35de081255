"""Makes the newly unpacked program in this folder the one that runs. Run in the robot's folder.

Everything slow or likely to fail comes first. The switch is the renaming of one file, main.py.
"""

import json
import marshal
import os
import py_compile
import shutil
import sys
from importlib.util import cache_from_source

NEW = os.path.dirname(os.path.abspath(__file__))
LAUNCHER = "main.py"
_PACKAGES = 'PACKAGES = "'
_PYC_HEADER_BYTES = 12 if sys.version_info < (3, 7) else 16


def read(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


def present_program() -> "str | None":
    """The folder of the program that main.py starts now."""
    if not os.path.exists(LAUNCHER):
        return None
    _, ours, rest = read(LAUNCHER).decode("utf-8", "replace").partition(_PACKAGES)
    return os.path.abspath(rest.partition('"')[0]) if ours else None


def reuse_compiled(old: str, new: str) -> bool:
    """Compiling everything takes the brick a minute, so an unchanged module keeps its bytecode."""
    try:
        if read(old) != read(new):
            return False
        compiled = read(cache_from_source(old))
        marshal.loads(compiled[_PYC_HEADER_BYTES:])
    except (OSError, EOFError, ValueError, TypeError):
        return False
    stamp = int(os.stat(old).st_mtime)
    if stamp.to_bytes(4, "little") != compiled[_PYC_HEADER_BYTES - 8 : _PYC_HEADER_BYTES - 4]:
        return False
    os.makedirs(os.path.dirname(cache_from_source(new)), exist_ok=True)
    with open(cache_from_source(new), "wb") as file:
        file.write(compiled)
    os.utime(new, (stamp, stamp))
    return True


def compile_all(modules: "list[str]") -> None:
    old = present_program()
    for name in modules:
        source = os.path.join(NEW, name)
        if not (old and reuse_compiled(os.path.join(old, name), source)):
            py_compile.compile(source, doraise=True)
        print("compiled", name)


def switch(settings: "dict[str, object]") -> None:
    from animat_robot.storage.card import write_whole
    from animat_robot.storage.settings_file import update_settings
    from animat_robot.tasks import FOLDER

    sent = os.path.join(NEW, FOLDER)
    for name in os.listdir(sent) if os.path.isdir(sent) else ():
        os.makedirs(FOLDER, exist_ok=True)
        write_whole(os.path.join(FOLDER, name), read(os.path.join(sent, name)))
    if os.path.exists(os.path.join(NEW, "broker.crt")):
        write_whole("broker.crt", read(os.path.join(NEW, "broker.crt")))
        settings["ca_file"] = os.path.abspath("broker.crt")
    os.sync()
    update_settings(os.curdir, settings)
    if os.path.exists(LAUNCHER) and present_program() is None:
        os.rename(LAUNCHER, "main.before-deploy.py")  # It is someone's own work, or damaged.
    launcher = read(os.path.join(NEW, LAUNCHER)).decode()
    launcher = launcher.replace(_PACKAGES, _PACKAGES + os.path.basename(NEW))
    write_whole(LAUNCHER, launcher.encode(), mode=0o755)
    for name in os.listdir(os.curdir):
        if name.startswith(".program-") and name != os.path.basename(NEW):
            shutil.rmtree(name, ignore_errors=True)


def install() -> None:
    plan = json.loads(read(os.path.join(NEW, "plan.json")).decode())
    os.remove(os.path.join(NEW, "plan.json"))
    compile_all(plan["modules"])

    from animat.errors import AnimatError  # Only now, or importing would compile them afresh.
    from animat_robot.lifetime import claim

    try:
        with claim(os.curdir):  # No run may start now, and no other deploy may clear up.
            if not all(os.path.exists(os.path.join(NEW, name)) for name in plan["modules"]):
                sys.exit("Another deploy to this brick has finished first.")
            switch(plan["settings"])
    except AnimatError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    install()
