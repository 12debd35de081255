import errno
import json
import os
import subprocess
import threading
from pathlib import Path

import pytest

from animat.errors import AnimatError
from animat.memory import memory_file
from animat.mind import Mind
from animat_desktop.bundle import write_bundle
from animat_desktop.maze import Maze
from animat_desktop.memory_lock import locked_memory
from animat_desktop.sim.simulation import Simulation
from animat_robot import stream
from animat_robot.settings import Settings
from animat_robot.storage.memory import Memory
from animat_robot.storage.memory_store import PARAMETERS_KEY, MemoryStore
from animat_robot.stream import BURST_TICKS, RECORDS_A_TICK
from support.programs import need


class FollowedRobot:
    """A simulated rover whose card finishes each write within the tick, unless it is `slow`."""

    def __init__(self, path, task="condition", **keywords):
        self.slow = False
        self.path = path
        memory = Memory(str(path))
        maze = Maze.parse("S..\n.#.\n..G")
        settings = Settings(task=task, stay=True, **keywords)
        self.simulation = Simulation(maze, settings, records=memory.records)
        self.mind = self.simulation.controller.mind
        self.simulation.loop.observers.append(memory.follow(self.simulation.loop.stream))
        self.close = self.simulation.loop.close

    def run(self, seconds):
        for _ in range(round(seconds * 10)):
            self.simulation.tick()
            if not self.slow:
                self.simulation.loop.observers[-1]._writer.wait()

    def teach(self, cue):
        self.mind.trial([cue], {"food": True})

    @property
    def notices(self):
        return [event["text"] for event in self.simulation.events if event["kind"] == "notice"]


def saved(path):
    records = memory_file.decode(path.read_bytes())[0]
    return {key: records[key] for key in records if key != PARAMETERS_KEY}


def as_json(records):
    return json.loads(json.dumps(records))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "memory.animat"


@pytest.fixture
def taught(path):
    """Saved twice: with the bell, and then with the light too."""
    robot = FollowedRobot(path)
    for cue in ("bell", "light"):
        robot.teach(cue)
        robot.run(4)
    return robot


def fail_to_sync(monkeypatch, number):
    def fail(descriptor):
        raise OSError(number, os.strerror(number))

    monkeypatch.setattr(os, "fsync", fail)


def test_both_learners_and_the_tags_names_outlast_a_restart(path):
    robot = FollowedRobot(path, "forage")
    robot.mind.tags.name("tag:04", "bell", "cue")
    robot.teach("bell")
    robot.run(60)
    robot.close()
    woken = FollowedRobot(path).mind
    assert woken.agent.links() == robot.mind.agent.links() != []
    assert woken.conditioner.predict(["bell"], "food") > 0
    assert woken.tags.find("tag:04").name == "bell"
    assert saved(path) == as_json(robot.mind.records())


def test_learning_is_saved_within_seconds_and_an_idle_robot_writes_nothing(taught, path):
    assert saved(path) == as_json(taught.mind.records())
    path.unlink()
    taught.run(30)
    taught.close()
    assert not path.exists()


def test_a_save_waits_for_a_quiet_tick_but_not_for_long(taught, path):
    taught.run(10)
    slack = taught.simulation.loop.stream.slack
    taught.simulation.people.append(lambda: slack.begin(0))
    taught.teach("horn")
    taught.run(1)
    assert "horn" not in path.read_text()
    taught.run(4)
    assert saved(path) == as_json(taught.mind.records())


@pytest.mark.parametrize("records", [100, 2000])
def test_a_burst_is_encoded_a_little_each_tick_and_saved_within_ten_seconds(
    path, monkeypatch, records
):
    robot, encoded, encode = FollowedRobot(path), [], memory_file.encode_record

    def counting(key, value):
        encoded.append((robot.mind.t, threading.get_ident()))
        return encode(key, value)

    monkeypatch.setattr(stream, "encode_record", counting)
    for number in range(records):
        robot.mind.store.notes.put(str(number), number)
    robot.run(8)
    assert records <= len(saved(path)) == len(encoded)
    assert {thread for _, thread in encoded} == {threading.get_ident()}
    assert max(map(encoded.count, set(encoded))) <= max(RECORDS_A_TICK, records / BURST_TICKS + 1)


def test_a_card_that_hangs_holds_up_no_tick(path, monkeypatch):
    robot, released = FollowedRobot(path), threading.Event()
    monkeypatch.setattr(os, "fsync", lambda descriptor: released.wait())
    robot.slow = True
    for cue in "ABC":
        robot.teach(cue)
        robot.run(5)
    assert not path.exists()
    released.set()
    robot.close()
    assert saved(path) == as_json(robot.mind.records())


@pytest.mark.parametrize(("number", "cause"), [(errno.ENOSPC, "full"), (errno.EROFS, "read-only")])
def test_a_failing_card_is_reported_and_nothing_is_lost_once_it_recovers(
    taught, path, monkeypatch, number, cause
):
    before = {file: file.read_bytes() for file in path.parent.iterdir()}
    with monkeypatch.context() as card:
        fail_to_sync(card, number)
        taught.teach("horn")
        taught.run(30)
    assert len(taught.notices) == 1 and cause in taught.notices[0]
    assert {file: file.read_bytes() for file in path.parent.iterdir()} == before
    taught.run(4)
    assert saved(path) == as_json(taught.mind.records())
    assert "saved again" in taught.notices[1]


def test_a_last_save_that_fails_is_a_failure(taught, monkeypatch):
    fail_to_sync(monkeypatch, errno.ENOSPC)
    taught.teach("horn")
    with pytest.raises(AnimatError, match="the memory: the card is full"):
        taught.close()


@pytest.mark.parametrize("damage", [lambda data: data[:-30], lambda data: b"", bytes.upper])
def test_a_damaged_file_is_set_aside_and_the_last_good_one_is_used(taught, path, damage):
    damaged = damage(path.read_bytes())
    for time in (1, 2):
        path.write_bytes(damaged)
        robot = FollowedRobot(path)
        robot.run(0.2)
        assert robot.mind.conditioner.cues == ["bell"]
        assert "damaged" in robot.notices[0] and "last good save" in robot.notices[0]
        assert saved(path) == as_json(robot.mind.records())
        assert len(list(path.parent.glob("*.damaged-*"))) == time
    assert {file.read_bytes() for file in path.parent.glob("*.damaged-*")} == {damaged}


def test_with_no_good_file_the_robot_says_so_and_starts_afresh(taught, path):
    for file in path.parent.iterdir():
        file.write_bytes(file.name.encode())
    robot = FollowedRobot(path)
    robot.run(0.2)
    assert "no good save" in robot.notices[0]
    assert len(list(path.parent.glob("*.damaged-*"))) == 2


def test_a_newer_file_is_refused_untouched(taught, path):
    path.write_bytes(path.read_bytes().replace(b'"version":3', b'"version":4'))
    before = {file: file.read_bytes() for file in path.parent.iterdir()}
    for use in (lambda: Memory(str(path)), lambda: MemoryStore(path).replace({})):
        with pytest.raises(AnimatError, match=r"memory\.animat was saved by a newer animat"):
            use()
    assert {file: file.read_bytes() for file in path.parent.iterdir()} == before


def test_forgetting_keeps_a_backup_that_forgetting_again_does_not_spoil(taught, path):
    taught.mind.tags.name("tag:04", "bell", "cue")
    taught.run(1)
    learned = as_json(taught.mind.records())
    for _ in range(2):
        taught.simulation.order("forget")
        taught.run(0.1)
        assert Mind(records=saved(path)).conditioner.cues == []
    assert "t:tag:04" in saved(path)
    assert [saved(file) for file in path.parent.glob("*.backup-*")] == [learned]


def backups(path):
    return [MemoryStore(file).load() for file in sorted(path.parent.glob("*.backup-*"))]


def test_a_learners_setting_that_differs_from_the_last_runs_makes_one_backup(path):
    robot = FollowedRobot(path, "forage")
    robot.run(90)
    robot.close()
    learned = saved(path)
    for _ in range(2):
        robot = FollowedRobot(path, "forage", expectancy={"max_links": 10})
        robot.run(30)
        robot.close()
        assert backups(path) == [learned]
    assert len(robot.mind.agent.links()) < len(Mind(records=learned).agent.links())


WANDERER = """
async def main(robot):
    agent = robot.agent(["left", "right"]{})
    {}
    while True:
        agent.sense([str(robot.random.randrange(8))])
        agent.act()
        await robot.wait(0.1)
"""


@pytest.mark.parametrize("edit", [(", max_links=10", ""), ("", "agent.tune(max_links=10)")])
def test_a_task_that_comes_to_drop_links_makes_one_backup_first(path, edit):
    def links_after_a_run(*words):
        path.with_name("mine.py").write_text(WANDERER.format(*words))
        robot = FollowedRobot(path, str(path.with_name("mine.py")))
        robot.run(15)
        robot.close()
        return len(robot.mind.agent.links())

    learned = links_after_a_run("", "")
    for _ in range(2):
        assert links_after_a_run(*edit) < learned / 2
        (kept,) = backups(path)
        assert len(Mind(records=kept).agent.links()) >= learned


def test_a_task_that_turns_a_parameter_at_every_step_does_not_fill_the_card(path):
    tuning = "robot.each_tick(lambda: agent.tune(extinction_rate=0.1 + robot.t / 100))"
    path.with_name("mine.py").write_text(WANDERER.format("", tuning))
    robot = FollowedRobot(path, str(path.with_name("mine.py")))
    robot.run(15)
    assert len(backups(path)) == 1


def test_a_learners_setting_that_is_changed_in_a_run_makes_a_backup(taught, path):
    taught.teach("horn")
    taught.simulation.order("set", name="speed_mm_s", value=90)
    taught.run(4)
    learned = saved(path)
    taught.simulation.order("set", name="conditioning.max_cues", value="2")
    taught.run(4)
    taught.teach("drum")
    taught.close()
    assert backups(path) == [learned]
    assert len(taught.mind.conditioner.cues) < 4


def test_the_newest_backup_has_the_highest_number(path):
    store = MemoryStore(path)
    for age in range(3):
        store.replace({"n:age": age})
    path.with_name("memory.backup-1.animat").unlink()
    assert store.replace({}) == "memory.backup-3.animat"


def test_a_file_that_is_no_memory_is_refused_untouched(tmp_path):
    (tmp_path / "my.txt").write_text("S.G")
    with pytest.raises(AnimatError, match="not a memory file"):
        MemoryStore(tmp_path / "my.txt").replace({})
    assert [file.read_text() for file in tmp_path.iterdir()] == ["S.G"]


def test_one_command_at_a_time_has_a_memory(path):
    with locked_memory(path), pytest.raises(AnimatError, match="Another"), locked_memory(path):
        pass
    with locked_memory(path) as store:
        store.replace({"n:age": 1})
    assert saved(path) == {"n:age": 1}


def test_damage_does_not_bring_a_forgotten_mind_back(taught, path):
    taught.simulation.order("forget")
    taught.run(0.1)
    path.write_bytes(b"damaged")
    assert FollowedRobot(path).mind.conditioner.cues == []


def test_nothing_is_forgotten_on_the_card_until_the_backup_is_there(taught, path, monkeypatch):
    learned = saved(path)
    with monkeypatch.context() as card:
        fail_to_sync(card, errno.ENOSPC)
        taught.simulation.order("forget")
        taught.run(5)
    assert saved(path) == learned
    taught.close()
    assert saved(path.with_name("memory.backup-1.animat")) == learned != saved(path)


def test_after_200_kills_at_random_moments_it_always_loads_at_most_ten_seconds_short(tmp_path):
    write_bundle(tmp_path)
    script = Path(__file__).with_name("on_brick") / "kill_repeatedly.py"
    command = [need("python3.5"), script, "200"]
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    kills = json.loads(subprocess.check_output(command, cwd=tmp_path, env=environment))
    assert len(kills) == 200
    assert 0 < max(kill["lost_s"] for kill in kills) <= 10
    assert any(kill["while_writing"] for kill in kills)
    assert kills[-1]["links"] > 100
    assert not list(tmp_path.glob("*damaged*"))
