import signal
import socket
import subprocess
from contextlib import contextmanager

from playwright.sync_api import expect

from support.brokers import Broker
from support.browser import dashboard
from support.programs import ANIMAT, animat, free_port


@contextmanager
def demo(*options):
    command = [*ANIMAT, "demo", "--no-browser", "--port", "0", *map(str, options)]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as run:
        try:
            yield run, run.stdout.readline().split()[1]
        finally:
            run.kill()


def test_the_page_tells_both_stories_and_ctrl_c_ends_them(tmp_path):
    recording = tmp_path / "demo.mcap"
    with demo("--record", recording) as (run, url), dashboard(url) as page:
        expect(page.get_by_text("the tag alone turns its light red")).to_be_visible(timeout=120_000)
        assert float(page.locator('[data-cue="A"] .probability').first.inner_text()) > 0.5
        expect(page.get_by_text("Finding the way").first).to_be_visible()
        run.send_signal(signal.SIGINT)
        assert (run.wait(30), run.stderr.read()) == (130, "")
    assert animat("export", recording, "--csv", tmp_path / "demo.csv").returncode == 0
    assert "explorer" in (tmp_path / "demo.csv").read_text()


def test_it_runs_on_an_existing_broker_for_the_seconds_asked(tmp_path):
    with Broker("mosquitto", tmp_path) as broker:
        ended = animat("demo", "--no-browser", "--port", 0, "--seconds", 1, "--broker", broker.url)
    assert (ended.returncode, ended.stderr) == (0, "")


def test_a_busy_port_or_a_wrong_broker_gives_one_line():
    with socket.create_server(("127.0.0.1", 0)) as busy:
        for options, cause in (
            (["--port", busy.getsockname()[1]], "is in use"),
            (["--port", 0, "--broker", f"mqtt://127.0.0.1:{free_port()}"], "broker"),
        ):
            ended = animat("demo", "--no-browser", *options)
            assert ended.returncode == 1
            assert cause in ended.stderr
            assert ended.stderr.count("\n") == 1
