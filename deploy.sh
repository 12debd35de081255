#!/bin/sh
# Sets animat up in .venv if need be, then runs `animat deploy` with these arguments.
set -eu
root=$(cd "$(dirname "$0")" && pwd)
bin="$root/.venv/bin"
[ ! -d "$root/.venv/Scripts" ] || bin="$root/.venv/Scripts" # Git Bash on Windows
if [ ! -x "$bin/animat" ]; then
    echo "Setting up $root/.venv" >&2
    "${PYTHON:-python3}" -m venv "$root/.venv"
    [ -d "$bin" ] || bin="$root/.venv/Scripts"
    "$bin/python" -m pip install --quiet --editable "$root"
fi
exec "$bin/animat" deploy "$@"
