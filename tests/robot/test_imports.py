"""Lighter imports on the brick's Python leave every module working."""

import os
import random
import subprocess
from pathlib import Path

from animat_desktop.bundle import PAHO
from support.programs import need

ROOT = Path(__file__).parents[2]


def on_the_brick(script):
    path = os.pathsep.join(map(str, [ROOT / "shared", ROOT / "robot", PAHO]))
    script = "import sys\nfrom animat_robot import imports\nimports.lighten()\n" + script
    command = [need("python3.5"), "-B", "-c", script]
    return subprocess.check_output(command, env={"PYTHONPATH": path}, text=True).split()


def test_what_paho_never_calls_is_not_loaded_until_something_does():
    heavy = "print({'ctypes', 'http', 'tokenize', '_hashlib', '_ssl'}.isdisjoint(sys.modules))\n"
    assert on_the_brick(
        "import random, paho.mqtt.client as paho\n"
        "paho.Client(), random.Random(1)\n"
        f"{heavy}"
        "print(len(paho.Client(protocol=paho.MQTTv31)._client_id) >= 22)\n"
        "print(paho.urllib_dot_request.pathname2url('a b'))\n"
        "paho.Client().tls_set()\n"
        "print(paho.ssl.SSLWantReadError.__name__)\n"
        "print(random.Random('text').random())\n"
        f"{heavy}"
    ) == ["True", "True", "a%20b", "SSLWantReadError", str(random.Random("text").random()), "False"]


def test_our_modules_and_packages_are_found_and_a_missing_one_is_not():
    assert on_the_brick(
        "import animat.mind, animat.memory.records, animat_robot.readers.rdm6300 as reader\n"
        "print(reader.__file__.endswith('/readers/rdm6300.py'), animat.mind.FOOD)\n"
        "try:\n    import animat_robot.readers.absent\n"
        "except ImportError as error:\n    print(error.name)\n"
    ) == ["True", "food", "animat_robot.readers.absent"]
