"""The monitor on one computer, and a robot and pages on another.

The two are network namespaces that the test makes, joined by a cable to nothing else.
"""

import os
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from animat_desktop import roster
from support.programs import ANIMAT, need

DESK, OTHER = "192.0.2.1", "192.0.2.2"
AT_THE_OTHER = f"""
import sys
from animat_desktop.monitor.address import broker_login, robot_login
from animat_robot.link import Address
from animat_robot.link.diagnosis import diagnose
from support.brokers import eventually
from support.monitor import LinkedRobot, Page

assert "refused the login" in diagnose(Address("{DESK}", 1883, "", "", False, ""))
login = robot_login("rover", "77", broker_login()[1])
url = "http://{DESK}:8765/"
robot = LinkedRobot(Address("{DESK}", 1883, *login, False, ""), serial="77")
with robot, robot.in_real_time():
    with Page(url) as student, Page(url + "?" + sys.argv[1]) as teacher:
        student.send("watch", robots=["rover"])
        eventually(lambda: teacher.robots().get("rover", {{}}).get("online"))
        student.wait("update")
        eventually(lambda: robot.controller.state == sys.argv[2])
        assert teacher.ask("command", "ack", robot="rover", order={{"do": "start"}})["ok"]
        assert "read-only" in student.ask("stop", "ack", key="77.rover")["error"]
        assert robot.controller.state == "running"
        assert teacher.ask("stop", "ack", key="77.rover")["ok"]
        eventually(lambda: teacher.robots()["rover"]["stop"] == "obeyed")
        print(robot.controller.state, *sorted(teacher.robots()), sep=", ")
"""


def ip(words):
    subprocess.run([need("ip"), *words.split()], check=True, capture_output=True, text=True)


@pytest.fixture
def computers():
    """The words that run a command on each of the two."""
    names = [f"animat-{os.getpid()}-{side}" for side in ("desk", "other")]
    with ExitStack() as stack:
        for name in names:
            try:
                ip(f"netns add {name}")
            except subprocess.CalledProcessError as refusal:
                why = f"making a network namespace needs root: {refusal.stderr.strip()}"
                (pytest.fail if os.environ.get("CI") else pytest.skip)(why)
            stack.callback(ip, f"netns delete {name}")
        ip(f"-n {names[0]} link add cable type veth peer name cable netns {names[1]}")
        for name, address in zip(names, (DESK, OTHER), strict=True):
            ip(f"-n {name} address add {address}/24 dev cable")
            for device in ("lo", "cable"):
                ip(f"-n {name} link set {device} up")
        yield [[need("ip"), "netns", "exec", name] for name in names]


@contextmanager
def monitor(desk):
    """Gives the query of the address that it printed."""
    command = [*desk, *ANIMAT, "monitor", "--no-browser", "--host", "0.0.0.0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            line = next(line for line in process.stdout if line.startswith("Dashboard"))
            yield line.split()[1].partition("?")[2]
        finally:
            process.terminate()


def test_a_student_may_look_and_the_teacher_may_drive_even_after_a_restart(computers):
    desk, other = computers
    roster.remember(roster.KnownBrick("77", "rover", OTHER, ""))

    def use(query, state_at_first):
        command = [*other, sys.executable, "-c", AT_THE_OTHER, query, state_at_first]
        return subprocess.check_output(command, cwd=Path(__file__).parents[1], text=True).strip()

    with monitor(desk) as query:
        assert use(query, "running") == "paused, rover"
    with monitor(desk):  # It still holds the Stop, which reaches a program launched so soon after.
        assert use(query, "paused") == "paused, rover, rover (run 1)"
