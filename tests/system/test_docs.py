"""What the docs and the help texts show really runs."""

import importlib
import re
import shlex
import shutil
import signal
import subprocess
import sys
from itertools import takewhile
from pathlib import Path

import pytest

from animat_desktop.cli import COMMANDS, build_parser
from support.pages import save_tasks
from support.programs import ANIMAT, animat, need

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]

# Added to a command, so that it ends soon and opens no window.
BRIEFLY = {
    "demo": ["--no-browser", "--port", "0", "--seconds", "0.5"],
    "reproduce": ["--seeds", "2"],
    "maze": ["--seeds", "2"],
}
# These wait for Ctrl-C or call on a brick. They are parsed here, and have their own system tests.
ONLY_PARSED = re.compile(r"animat (deploy|monitor|replay|memory .*(otter-42|--all))")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def commands(text):
    lines = (line.strip() for line in text.replace("\\\n", " ").splitlines())
    return [line for line in lines if line.startswith("animat ")]


def parsed(command):
    arguments = shlex.split(command, comments=True)[1:]
    build_parser(arguments[0]).parse_args(arguments)
    return arguments


def pages_with(language):
    pages = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


def assert_watching_ends_well(arguments, folder):
    """Its dashboard stays open after the run, until Ctrl-C."""
    command = [*ANIMAT, *arguments, "--no-browser", "--port", "0", "--seconds", "1"]
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True) as run:
        try:
            told = [*takewhile(lambda line: "until Ctrl-C" not in line, run.stderr)]
            run.send_signal(signal.SIGINT)
            assert run.wait(30) == 0, (arguments, told)
        finally:
            run.kill()


@pages_with("sh")
def test_the_commands_run(page, tmp_path):
    shutil.copy(ROOT / "tests/fixtures/recording-1.mcap", tmp_path / "lesson.mcap")
    save_tasks(page, tmp_path)
    save_tasks(ROOT / "docs/recipes.md", tmp_path)
    (tmp_path / "class").mkdir()
    shutil.copy(tmp_path / "bump.py", tmp_path / "class")
    for command in commands("".join(blocks(page, "sh"))):
        arguments = parsed(command)
        if "--seeds" in arguments:
            arguments += ["--seeds", "2"]
        if "--brick" in arguments:
            need("python3.5")
        if "--watch" in arguments:
            assert_watching_ends_well(arguments, tmp_path)
        elif not ONLY_PARSED.match(command):
            ended = animat(*arguments, *BRIEFLY.get(arguments[0], []), cwd=tmp_path)
            assert ended.returncode == 0, f"{command}\n{ended.stderr}"


@pages_with("python")
def test_the_examples_print_what_their_comments_say(page):
    code = "".join(blocks(page, "python"))
    ended = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert ended.stderr == ""
    assert ended.stdout.splitlines() == re.findall(r"^ *print\(.*\)  # (.*)$", code, re.M)


@pytest.mark.parametrize("name", COMMANDS)
def test_each_commands_help_has_an_example_that_it_accepts(name):
    examples = commands(importlib.import_module(f"animat_desktop.commands.{name}").__doc__)
    assert name in [parsed(example)[0] for example in examples]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)$", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
