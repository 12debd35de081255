"""A login that is withdrawn ends now, in a monitor that goes on running."""

import pytest
from websockets.exceptions import ConnectionClosed

from animat_desktop import roster
from animat_desktop.cli import main
from animat_desktop.home import home
from animat_desktop.monitor.address import broker_login, robot_login
from animat_desktop.monitor.logins import Logins
from animat_desktop.monitor.web import access
from animat_robot.link.diagnosis import diagnose
from support.brokers import Client, altered, eventually
from support.monitor import LinkedRobot, Page, running_monitor


@pytest.fixture
def monitor():
    with running_monitor(logins=Logins(broker_login)) as monitor:
        yield monitor


def address(monitor, login):
    return altered(monitor.broker, user=login[0], password=login[1])


def deployed(monitor, name):
    roster.remember(roster.KnownBrick(f"serial of {name}", name, "127.0.0.1", ""))
    login = robot_login(name, f"serial of {name}", broker_login()[1])
    return LinkedRobot(address(monitor, login), name, "condition")


def is_refused(connection):
    return connection.failure == "login" and not connection.connected


def test_a_changed_password_ends_the_old_logins_and_lets_in_the_new(monitor):
    old = address(monitor, broker_login())
    with Client(old) as tool, deployed(monitor, "ada") as ada:
        (home() / "broker-password").unlink()
        eventually(lambda: is_refused(tool) and is_refused(ada.link.connection))
    assert "refused the login" in diagnose(old)
    with Client(address(monitor, broker_login())), deployed(monitor, "ada") as ada:
        ada.until(lambda: "ada" in monitor.fleet.listed)
    assert monitor.fleet.connection.session == 1


def test_a_forgotten_brick_is_cut_off_and_a_damaged_list_cuts_off_none(monitor):
    with deployed(monitor, "ada") as ada, deployed(monitor, "bob") as bob:
        assert main(["deploy", "--forget", "ada"]) == 0
        eventually(lambda: not ada.link.connection.connected)
        (home() / "bricks.json").write_text("{")
        eventually(lambda: is_refused(ada.link.connection))
        assert bob.link.connection.connected and bob.link.connection.session == 1


def test_a_changed_password_takes_control_from_pages_with_the_old_token(monkeypatch, capsys):
    make = access.Access.__init__  # As if it listened beyond this computer.
    monkeypatch.setattr(access.Access, "__init__", lambda a, host, _: make(a, host, "0.0.0.0"))
    with running_monitor() as monitor, Page(monitor.url) as old:
        assert old.hello["control"]
        (home() / "broker-password").unlink()
        with pytest.raises(ConnectionClosed):
            old.wait("never")
        new_url = eventually(lambda: capsys.readouterr().out.partition("Dashboard: ")[2]).split()[0]
        with Page(monitor.url) as stale, Page(new_url) as fresh:
            assert fresh.hello["control"] and not stale.hello["control"]
