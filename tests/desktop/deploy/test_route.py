import asyncio
import json
import subprocess
from contextlib import asynccontextmanager
from pathlib import Path

import pytest

from animat.errors import AnimatError
from animat_desktop import roster
from animat_desktop.deploy import tunnel
from animat_desktop.home import home
from animat_desktop.monitor.address import broker_login, robot_login
from animat_robot.link import Address
from animat_robot.storage.settings_file import read_settings, update_settings
from support.brokers import Broker, Client, Relay, altered, eventually, in_background, is_listening
from support.programs import free_port


def link_of(brick):
    return Address.of(read_settings(str(brick.robot)))


def own_login():
    (known,) = roster.known_bricks()
    return robot_login(known.name, known.serial, broker_login()[1])


def fields_of(brick):
    return tuple(vars(link_of(brick)).values())


def test_the_brick_is_told_the_desktops_address_and_password_and_again_when_they_move(
    brick, deploy
):
    deploy(*brick.login)
    assert fields_of(brick)[:4] == ("127.0.0.1", 1883, *own_login())
    assert (brick.robot / "robot.ini").stat().st_mode & 0o077 == 0
    assert subprocess.call(["grep", "-rq", broker_login()[1], brick.home]) == 1
    holders = subprocess.check_output(["grep", "-rl", own_login()[1], brick.home], text=True)
    assert holders.split() == [str(brick.robot / "robot.ini")]
    update_settings(str(brick.robot), {"broker": "127.0.0.9", "port": 1999, "password": "0" * 32})
    deploy(*brick.login)
    assert fields_of(brick)[:4] == ("127.0.0.1", 1999, *own_login())


def test_a_brick_with_the_operators_login_or_a_new_name_gets_its_own_login(brick, deploy):
    user, password = broker_login()
    update_settings(str(brick.robot), {"broker": "desk.local", "user": user, "password": password})
    for name in ("Rex", "Zoë #2"):
        deploy(*brick.login, "--name", name)
        assert fields_of(brick)[:4] == ("desk.local", 1883, f"robot/{name}", own_login()[1])


def test_the_list_of_0_2_0_opens_and_a_damaged_one_is_named():
    released = Path(__file__).parents[2] / "fixtures" / "bricks-1.json"
    listed = json.loads(released.read_text())
    (home() / "bricks.json").write_text(released.read_text())
    assert [vars(brick) for brick in roster.known_bricks()] == listed["bricks"]
    for field in listed["bricks"][0]:
        damaged = listed | {
            "bricks": [listed["bricks"][0] | {field: 7 if "file" in field else None}]
        }
        (home() / "bricks.json").write_text(json.dumps(damaged))
        with pytest.raises(AnimatError, match=r"bricks\.json is damaged"):
            roster.named("any")


def test_the_owners_own_broker_is_kept_until_they_say_otherwise(brick, deploy, tmp_path):
    (tmp_path / "ca.pem").write_text("a certificate")
    url = "mqtts://animat:a%20%23b@127.0.0.5"
    assert "--ca-file" in deploy(*brick.login, "--broker", url, status=1).err
    deploy(*brick.login, "--broker", url, "--ca-file", tmp_path / "ca.pem")
    deploy(*brick.login)
    assert fields_of(brick)[:4] == ("127.0.0.5", 8883, "animat", "a #b")
    assert Path(link_of(brick).ca_file).read_text() == "a certificate"
    deploy(*brick.login, "--no-tunnel")
    assert fields_of(brick) == ("127.0.0.1", 1883, *own_login(), False, "")


def test_the_tunnel_is_remembered_and_the_self_test_goes_through_it(new_brick, command, deploy):
    brick = new_brick(str(free_port()), devices=True)
    out = command("deploy", *brick.login, "--tunnel").out
    port = roster.tunnel_port(roster.known_bricks()[0].serial)
    assert f"127.0.0.1:{port} lets us in" in out
    deploy("--all")
    assert link_of(brick).port == port
    deploy("--all", "--no-tunnel")
    assert link_of(brick).port == 1883 and not roster.known_bricks()[0].tunnel


@asynccontextmanager
async def tunnels(broker):
    lines = []
    task = asyncio.create_task(
        tunnel.keep_tunnels(broker.address.host, broker.address.port, lines.append)
    )
    yield lines
    task.cancel()
    await asyncio.wait([task])


@pytest.fixture
def broker(tmp_path, monkeypatch):
    monkeypatch.setattr(tunnel, "RETRY_S", 0.2)
    with Broker("embedded", tmp_path) as broker:
        yield broker


def carries(brick, broker):
    tunnel_end = altered(broker.address, port=link_of(brick).port)
    with Client(broker.address, "animat/#") as desktop, Client(tunnel_end) as robot:
        robot.publish("animat/a/telemetry", "1")
        return eventually(desktop.heard, seconds=60)


def test_a_tunnel_opens_for_a_brick_deployed_later_and_comes_back_after_a_cut(
    new_brick, deploy, broker
):
    brick = new_brick(str(free_port()))
    network = Relay(altered(broker.address, port=brick.port))
    address = brick.address.replace(str(brick.port), str(network.address.port))
    with network, in_background(tunnels(broker)) as (lines, _):
        deploy(address, "--key", brick.key, "--tunnel")
        eventually(lambda: lines and "is open" in lines[-1], seconds=60)
        assert carries(brick, broker)
        network.cut()
        eventually(lambda: len(lines) > 2 and "is open" in lines[-1], seconds=60)
        assert "was lost" in lines[1] and carries(brick, broker)
    eventually(lambda: not is_listening(link_of(brick).port), seconds=60)


def test_a_link_that_dies_unannounced_frees_the_tunnels_port(
    new_brick, deploy, broker, monkeypatch
):
    monkeypatch.setattr("animat_desktop.deploy.brick.SILENCE_S", 3)
    brick = new_brick(str(free_port()))
    with Relay(altered(broker.address, port=brick.port)) as network:
        address = brick.address.replace(str(brick.port), str(network.address.port))
        deploy(address, "--key", brick.key, "--tunnel")
        with in_background(tunnels(broker)) as (lines, _):
            eventually(lambda: lines and "is open" in lines[-1], seconds=60)
            network.flowing.clear()
            eventually(lambda: not is_listening(link_of(brick).port), seconds=60)
