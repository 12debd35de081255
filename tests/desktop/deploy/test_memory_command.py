import json

import pytest

from animat.memory.memory_file import decode, encode
from animat.mind import Mind
from animat_desktop import roster
from animat_desktop.maze import Maze
from animat_desktop.sim.simulation import Simulation
from animat_robot.lifetime import is_running
from animat_robot.settings import Settings
from animat_robot.storage.memory_store import MemoryStore

OWN = {"t:tag:99": {"name": "whistle", "role": "cue", "cues": ["whistle"]}, "n:age": 7.0}


def held(path):
    return decode(path.read_bytes())[0]


@pytest.fixture
def trained(tmp_path):
    """A file with a mind that was trained in the simulator."""
    simulation = Simulation(Maze.parse("S.\n.G"), Settings(task="forage"))
    simulation.run(30)
    mind = simulation.controller.mind
    mind.tags.name("tag:04", "bell", "cue")
    for _ in range(3):
        mind.trial(["bell"], {"food": True})
    MemoryStore(tmp_path / "trained.animat").replace(mind.records())
    return tmp_path / "trained.animat"


@pytest.fixture(params=["brick", "folder", "file"])
def place(request, tmp_path):
    """The words for a robot's memory, and the file that they lead to."""
    if request.param == "brick":
        brick = request.getfixturevalue("brick")
        words, path = brick.login, brick.robot / "memory.animat"
    else:
        path = tmp_path / "rover" / "memory.animat"
        path.parent.mkdir()
        words = [path if request.param == "file" else path.parent]
    path.write_bytes(encode(OWN))
    return words, path


def test_show_gives_the_predictions_the_links_and_the_tags(trained, command):
    mind = Mind(records=held(trained))
    chance = mind.conditioner.predict(["bell"], "food")
    rows = [line.split() for line in command("memory", "show", trained).out.splitlines()]
    assert ["bell", "food", f"{round(chance, 2):g}"] in [row[:3] for row in rows]
    assert ["bell", "cue", "tag:04"] in rows
    shown = json.loads(command("memory", "show", trained, "--json").out)
    assert shown["links"] == mind.agent.links() != []
    assert shown["predictions"][0]["p"] == chance > 0


def test_push_pull_and_reset_keep_backups_and_the_names_of_tags(place, trained, command, tmp_path):
    words, path = place
    assert "memory.backup-1.animat" in command("memory", "push", trained, *words).out
    pushed = {"t:tag:99": OWN["t:tag:99"], **held(trained)}
    assert held(path) == pushed
    command("memory", "pull", *words, "--out", tmp_path / "copy.animat")
    assert held(tmp_path / "copy.animat") == pushed
    command("memory", "pull", *words, "--out", tmp_path / "copy.animat")
    assert [copy.name for copy in tmp_path.glob("copy*")] == ["copy.animat"]
    command("memory", "reset", *words)
    assert "Nothing learned" in command("memory", "show", *words).out
    assert held(path) == {key: value for key, value in pushed.items() if key.startswith("t:")}
    command("memory", "reset", *words, "--tags")
    assert held(path) == {} == held(path.with_name("memory.previous.animat"))
    command("memory", "pull", *words, "--backups", "--out", tmp_path / "copy.animat")
    backups = sorted((tmp_path / "copy-backups").iterdir())
    assert [held(backup) for backup in backups[:2]] == [OWN, pushed]


def test_looking_at_a_damaged_memory_uses_the_last_good_one_and_changes_nothing(place, command):
    words, path = place
    path.rename(path.with_name("memory.previous.animat"))
    path.write_text("rubbish")
    ran = command("memory", "show", *words)
    assert "whistle" in ran.out and "damaged" in ran.err
    assert path.read_text() == "rubbish"


def test_a_newer_memory_is_refused_untouched(place, trained, command):
    words, path = place
    path.write_bytes(newer := encode(OWN).replace(b'"version":', b'"version":9', 1))
    for action in (["show"], ["reset"], ["push", trained]):
        assert "newer animat" in command("memory", *action, *words, status=1).err
    assert path.read_bytes() == newer


@pytest.mark.parametrize(
    "data", [None, b"", encode(OWN)[:-9], encode({"e:a|N": 1}), encode({"t:x": 1})], ids=range(5)
)
def test_a_file_that_no_robot_could_wake_with_is_not_pushed(brick, command, tmp_path, data):
    if data is not None:
        (tmp_path / "bad.animat").write_bytes(data)
    error = command("memory", "push", tmp_path / "bad.animat", *brick.login, status=1).err
    assert "bad.animat" in error and error.count("\n") == 1
    assert brick.logins == 0


def test_a_file_of_another_kind_is_never_taken_for_a_memory(trained, command, tmp_path):
    (tmp_path / "essay.txt").write_text("mine")
    command("memory", "reset", tmp_path / "essay.txt", status=1)
    command("memory", "push", trained, tmp_path / "essay.txt", status=1)
    assert (tmp_path / "essay.txt").read_text() == "mine"


def test_pull_names_its_files_after_the_robot_and_can_fetch_the_logs(
    brick, deploy, command, tmp_path
):
    deploy(*brick.login, "--name", "../Rex")
    (brick.robot / "logs").mkdir()
    (brick.robot / "logs" / "run-000007.jsonl").write_text("{}\n")
    command("memory", "pull", "--all", "--logs", "--out", tmp_path / "out")
    fetched = {p.relative_to(tmp_path / "out").as_posix() for p in (tmp_path / "out").rglob("*.*")}
    assert fetched == {"%2E%2E%2FRex.animat", "%2E%2E%2FRex-logs/run-000007.jsonl"}
    assert (tmp_path / "out/%2E%2E%2FRex-logs/run-000007.jsonl").read_text() == "{}\n"


def test_pulling_again_fetches_only_what_is_new_and_replaces_no_other_run(brick, command, tmp_path):
    (logs := brick.robot / "logs").mkdir()
    brick.program("gzip", f'echo >>{tmp_path}/transfers; exec /bin/gzip "$@"')

    def pull(*texts):
        for number, text in enumerate(texts, 1):
            (logs / f"run-00000{number}.jsonl").write_text(text)
        command("memory", "pull", *brick.login, "--logs", "--out", tmp_path / "rex.animat")
        files = {path.stem: path.read_text() for path in (tmp_path / "rex-logs").iterdir()}
        return files, len((tmp_path / "transfers").read_text())

    pull("first", "sec")
    grown = {"run-000001": "first", "run-000002": "second"}
    assert pull("first", "second") == (grown, 3)
    for _ in range(2):
        assert pull("a new card") == (grown | {"run-000001-2": "a new card"}, 4)


def test_show_takes_a_cue_whose_name_has_an_ampersand_for_one_cue(command, tmp_path):
    mind = Mind()
    mind.trial(["salt & pepper"], {"food": True})
    (tmp_path / "a.animat").write_bytes(encode(mind.records()))
    shown = json.loads(command("memory", "show", tmp_path / "a.animat", "--json").out)
    assert shown["predictions"][0]["p"] == mind.conditioner.predict(["salt & pepper"], "food") > 0


def test_a_running_robot_is_stopped_first_so_that_it_cannot_save_over_a_push(
    new_brick, trained, deploy, command
):
    brick = new_brick(devices=True)
    deploy(*brick.login, "--run", "--set", "broker=")
    assert "stopped" in command("memory", "push", trained, roster.known_bricks()[0].name).out
    assert not is_running(str(brick.robot))
    assert held(brick.robot / "memory.animat") == held(trained)


def test_a_brick_without_the_program_says_so(new_brick, command):
    brick = new_brick(blank=True)
    assert "animat deploy first" in command("memory", "reset", *brick.login, status=1).err
