"""The robot as someone works it with the brick's buttons alone."""

from contextlib import contextmanager

import pytest

from animat_desktop.sim.world import Kit
from animat_robot.controller import Controller
from animat_robot.devices.screen import COLUMNS
from animat_robot.loop import Loop, Observer
from animat_robot.storage.settings_file import read_settings, update_settings
from support.bench import bench, how_it_moved

TAG = "tag:04A1B2C3"


class Person:
    def __init__(self, rig):
        from animat_robot.console.console import Console

        self.rig, self.world = rig, rig.world
        self.controller = Controller(rig.settings, paused=True)
        self.console = Console(rig.brick, self.controller)
        self.loop = Loop(self.console, self.controller)
        self.loop.observers.append(self.console)
        self.wait(0.5)

    @property
    def sees(self):
        return "\n".join(self.rig.screen.lines)

    def wait(self, seconds):
        self.rig.run(seconds, self.loop.tick)

    def wait_for(self, text):
        for _ in range(600):
            if text in self.sees:
                return
            self.wait(0.1)
        pytest.fail(f"{text!r} never came, but {self.sees!r}")

    def press(self, button):
        self.world.press(button)
        self.wait(0.3)

    def choose(self, *labels):
        for label in labels:
            for _ in range(10):
                if any(line.startswith("> " + label) for line in self.rig.screen.lines):
                    break
                self.press("down")
            assert "> " + label in self.sees
            self.press("enter")

    def check_wiring(self):
        """Begin a calibration, and say truly how the robot moves. Gives the number of questions."""
        self.choose("Calibrate")
        self.press("enter")
        poses, questions = [], 0
        while "Education" not in self.sees:
            assert "Not calibrated" not in self.sees and len(poses) < 600
            self.wait(0.1)
            poses.append(self.world.pose)
            if "How did it move" in self.sees:
                self.press(how_it_moved(poses[-10], poses[-1]))
                questions += 1
        return questions

    def nudge(self, more, less, shortfall):
        """Hold a button until the robot is on its mark."""
        sign = 1 if shortfall() > 0 else -1
        button = more if sign > 0 else less
        self.rig.kernel.button(button, down=True)
        for _ in range(1000):
            if sign * shortfall() > 0:
                self.wait(0.1)
        self.rig.kernel.button(button, down=False)
        self.wait(0.5)


@contextmanager
def at_the_brick(kit=None, **options):
    with bench(kit or Kit(), **options) as rig:
        yield Person(rig)


def test_it_waits_in_the_menu_under_its_name_until_started_and_up_pauses_it():
    with at_the_brick(settings={"name": "brave-otter"}) as person:
        person.wait(2)
        assert person.sees.startswith("brave-otter") and person.world.wheel_counts() == (0, 0)
        person.choose("Start condition")
        person.wait(2)
        assert person.rig.kernel.powered and person.rig.kernel.panel.light == "green"
        person.press("up")
        assert not person.rig.kernel.powered and person.rig.kernel.panel.light == "amber"
        assert "> Start" in person.sees


def test_a_task_is_chosen_and_brings_its_own_items():
    with at_the_brick() as person:
        person.choose("Choose a task", "forage")
        assert person.controller.task_name == "forage" and person.controller.paused
        assert person.rig.brick.colour_faces_floor
        person.choose("Back on start")
        assert person.controller.state == "running"


def test_left_goes_back_and_gives_no_order():
    with at_the_brick() as person:
        person.choose("Choose a task")
        person.press("left")
        assert "> Choose a task" in person.sees and person.controller.task_name == "condition"


def test_buttons_teach_only_while_it_runs_and_the_screen_shows_the_probability():
    with at_the_brick(settings={"stay": True}) as person:
        person.press("left")
        person.choose("Start")
        assert not person.controller.mind.conditioner.cues
        person.press("left")
        person.wait(1)
        person.world.obstacle(100, 1.5)
        person.wait(3)
        chance = person.controller.mind.conditioner.predict(["left"], "obstacle")
        assert chance > 0 and f"P {chance:.2f}" in person.sees


def test_forgetting_takes_a_second_choice():
    with at_the_brick() as person:
        mind = person.controller.mind
        mind.trial(["A"], {"obstacle": True})
        person.choose("Forget")
        person.press("enter")
        assert mind.conditioner.cues
        person.choose("Forget", "Yes")
        assert not mind.conditioner.cues and "forgotten" in person.sees


@pytest.mark.parametrize(
    ("path", "role", "cues"),
    [
        (["As a cue", "A+B"], "cue", ("A", "B")),
        (["As a reward"], "reward", ("food",)),
        (["As a place", "door"], "place", ("door",)),
    ],
)
def test_a_tag_is_named_by_showing_it(path, role, cues):
    with at_the_brick() as person:
        person.choose("Name a tag", *path)
        assert "Show the tag" in person.sees
        person.world.show(TAG)
        person.wait(2)
        tag = person.controller.mind.tags.find(TAG)
        assert (tag.role, tag.cues) == (role, cues) and f"now the {role}" in person.sees


def test_any_button_cancels_naming():
    with at_the_brick() as person:
        person.choose("Name a tag", "As a reward")
        person.press("enter")
        person.world.show(TAG)
        person.wait(2)
        assert person.controller.mind.tags.find(TAG).role == "cue" and person.controller.paused


def test_a_fault_takes_the_menus_place():
    with at_the_brick() as person:
        person.rig.kernel.unplug("sonar")
        person.wait(1)
        person.press("enter")
        assert "port 4" in person.sees and person.controller.paused


def test_a_long_name_and_a_low_battery_share_the_top_line():
    with at_the_brick(settings={"name": "a-very-long-name-for-a-robot"}, battery_v=6.3) as person:
        title = person.rig.screen.lines[0]
        assert len(title) == COLUMNS and title.startswith("a-very") and title.endswith("LOW BAT")


@pytest.mark.parametrize(("wheel_mm", "track_mm"), [(43.2, 128), (57.5, 99), (54, 200)])
@pytest.mark.parametrize("faults", ["", "motors:swapped", "motors:swapped left:mirrored"])
def test_calibration_finds_the_true_sizes(wheel_mm, track_mm, faults):
    truth = {"wheel_mm": wheel_mm, "track_mm": track_mm}
    with at_the_brick(true_build=truth) as person:
        world = person.world
        for fault in faults.split():
            world.inject(fault)
        person.check_wiring()
        person.press("enter")
        person.wait_for("on a mark")
        world.carry()
        mark = world.pose.y - 1000
        person.press("enter")
        person.wait_for("Hold UP")
        person.nudge("up", "down", lambda: world.pose.y - mark)
        person.press("enter")
        person.wait_for("spin")
        three_turns = world.pose.heading + 6 * 3.14159
        person.press("enter")
        person.wait_for("Hold LEFT")
        person.nudge("right", "left", lambda: three_turns - world.pose.heading)
        person.press("enter")
        person.wait(1)
        assert {name: person.console.measured[name] for name in truth} == pytest.approx(truth, 0.01)


@pytest.mark.parametrize("swapped", [False, True])
@pytest.mark.parametrize("mirrored", ["", "left", "right", "left right"])
@pytest.mark.parametrize("senses", ["gyro and sonar", "sonar", "gyro", "neither"])
def test_calibration_puts_any_wiring_right_with_any_sensors(swapped, mirrored, senses):
    faults = ["motors:swapped"] * swapped + [f"{side}:mirrored" for side in mirrored.split()]
    kit = Kit(reader=False, gyro="gyro" in senses)
    maze = ".....\n.....\n..S..\n....."
    with at_the_brick(kit, noise=1, maze=maze, settings={"mirrored": "left"}) as person:
        for fault in faults + ["sonar:silent"] * ("sonar" not in senses):
            person.world.inject(fault)
        questions = person.check_wiring()
        person.press("down")
        person.wait(1)
        measured = {"mirrored": "left"} | person.console.measured
    assert (measured["wheel_mm"], measured["track_mm"]) == (43.2, 128)
    assert "gyro" not in person.console.verdict
    assert questions <= (swapped if senses == "gyro and sonar" else 2)
    with bench(settings=measured) as rig:
        for fault in faults:
            rig.world.inject(fault)
        start = rig.world.pose
        rig.drive(1, 200, 100)
        assert rig.world.pose.y < start.y - 30 and rig.world.pose.heading > 0.2


def test_the_remote_does_not_work_the_menu():
    kit = Kit(reader=False, sonar=False, infrared=True)
    with at_the_brick(kit, settings={"task": "train"}) as person:
        person.wait(2)
        person.world.press_remote("blue down")
        person.wait(1)
        assert person.controller.paused


@pytest.mark.parametrize("trouble", ["obstacle", "unplugged", "cancelled", "stopped"])
def test_a_calibration_that_goes_wrong_stops_the_wheels_and_measures_nothing(trouble):
    with at_the_brick() as person:
        person.check_wiring()
        person.press("enter")
        person.wait_for("on a mark")
        person.press("left" if trouble == "cancelled" else "enter")
        person.wait(1)
        if trouble == "obstacle":
            person.world.obstacle(150, 10)
        elif trouble == "unplugged":
            person.rig.kernel.unplug("sonar")
        elif trouble == "stopped":
            dashboard = Observer()
            dashboard.take_orders = lambda: [{"do": "stop"}]
            person.loop.observers.append(dashboard)
        person.wait_for("Not calibrated")
        assert not person.rig.kernel.powered and not person.console.measured


FLOOR, TEAL, BLUE = (273, 435, 256), (40, 235, 125), (37, 155, 126)


@contextmanager
def showing_cards():
    """Gives the person, and a function that lays something under the sensor when that is asked."""
    with at_the_brick(Kit(reader=False, colour=True), settings={"floor": "tape"}) as person:

        def lay(asked, rgb):
            person.wait_for(asked)
            person.world.tape.light = lambda *_: rgb or FLOOR
            person.press("enter" if rgb else "down")

        person.choose("Show the cards")
        lay("bare floor", FLOOR)
        yield person, lay


def test_an_owner_shows_their_cards_and_they_are_kept_in_robot_ini(tmp_path):
    with showing_cards() as (person, lay):
        lay("red card", FLOOR)
        lay("looks like the floor", None)
        lay("yellow card", None)
        lay("green card", TEAL)
        lay("blue card", BLUE)
        person.wait_for("Cards shown: blue, green")
        assert person.world.wheel_counts() == (0, 0)
    (tmp_path / "robot.ini").write_text("[forage]\nfloor = tape\n")
    update_settings(str(tmp_path), person.console.measured)
    kept = read_settings(str(tmp_path))
    assert (kept.green_card, kept.blue_card, kept.red_card) == ("40 235 125", "37 155 126", "")


def test_two_cards_that_look_alike_are_refused():
    with showing_cards() as (person, lay):
        for name, rgb in ("red", None), ("yellow", None), ("green", BLUE), ("blue", BLUE):
            lay(name + " card", rgb)
        person.wait_for("too like another")
        assert not person.console.measured
