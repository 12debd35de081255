#!/bin/bash
# All that the desktop does on a brick, as: actions.sh ACTION [ARGUMENT...]
# It is sent with each ssh command, and needs only what the stock image has.
set -eu
export LC_ALL=C.UTF-8
folder="$HOME/animat"

enter() {
    if [ ! -e "$folder/main.py" ]; then
        echo "animat is not on this brick. Run animat deploy first." >&2
        exit 1
    fi
    cd "$folder"
}

identify() {
    local serial
    serial=$(sed -n 's/^BOARD_INFO_SERIAL_NUM=//p' /sys/class/board-info/board0/uevent || true)
    if [ -z "$serial" ]; then # Not an EV3, so it is given a number.
        [ -s "$HOME/.animat-id" ] || cat /proc/sys/kernel/random/uuid >"$HOME/.animat-id"
        serial=$(cat "$HOME/.animat-id")
    fi
    echo " ${SSH_CONNECTION%% *} $serial"
}

read_file() {
    [ ! -e "$folder/$1" ] || head -c "$2" "$folder/$1"
}

# gzip's checksum fails a cut transfer, and until install.py's last step the old version stands.
receive() {
    mkdir -p "$folder"
    cd "$folder"
    new=$(mktemp -d .program-XXXXXX)
    trap 'grep -qsF "$new" main.py || rm -rf "$new"' EXIT
    tar -xvzm --no-same-owner -f - -C "$new"
    python3 -u "$new/install.py"
}

self_test() {
    enter
    ./main.py --self-test 2>&1 && return
    echo "The program is in place, but its self-test found a fault. Cure it, or add --no-self-test." >&2
    exit 1
}

start() {
    enter
    ./main.py --detach --run >&2
}

stop() {
    if [ -e "$folder/run.lock" ] && ! flock -n "$folder/run.lock" true; then
        enter
        ./main.py --stop >&2
        echo stopped
    fi
}

run_python() {
    enter
    python3 -B -c "$1"
}

sum_files() {
    [ ! -d "$folder/$1" ] || find "$folder/$1" -maxdepth 1 -type f -name "$2" -exec md5sum {} +
}

read_zipped() {
    gzip -1 <"$folder/$1"
}

# When a link dies unannounced, its sshd would hold the tunnel's port for hours. So the desktop
# sends a line now and then, and silence for $1 seconds ends that sshd.
watch_link() {
    local status=0
    while [ "$status" -eq 0 ]; do
        read -r -t "$1" || status=$?
    done
    [ "$status" -le 128 ] || kill "$PPID"
}

"$@"
