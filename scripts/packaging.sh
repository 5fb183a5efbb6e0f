# shellcheck shell=bash
# What the checks of the packages share: a clean Debian root, and the main job against the demo home.
# They source this from the project's root, and it cleans up after them.
source scripts/setup.sh

scratch=$(mktemp --directory)
clean_up() {
    [[ ! -d $scratch/home ]] || scripts/demo-home stop --dir "$scratch/home"
    rm -rf --one-file-system "$scratch"
}
trap clean_up EXIT

# expect WHAT COMMAND...
expect() {
    "${@:2}" || fail "it is not true that $1" "see the output above"
    echo "ok: $1"
}

need_root() {
    ((EUID == 0)) || fail "this check needs root" "run it with sudo"
}

# A minimal Debian 12 in the folder $1. CLEAN_ROOT names a ready one to copy.
make_clean_root() {
    if [[ -n ${CLEAN_ROOT:-} ]]; then
        cp --archive "$CLEAN_ROOT" "$1"
    else
        install_packages debootstrap
        step "Making a clean Debian root"
        debootstrap --variant=minbase bookworm "$1" >/dev/null
    fi
}

# in_root FOLDER COMMAND...: with none of this shell's variables. Its /proc is unmounted when the command ends.
in_root() {
    unshare --mount --mount-proc="$1/proc" chroot "$1" \
        env --ignore-environment PATH=/usr/sbin:/usr/bin DEBIAN_FRONTEND=noninteractive "${@:2}"
}

# Sets HA_URL and HA_TOKEN, and leaves two recordings in $scratch/speech.
start_demo_home() {
    install_packages "${DEMO_HOME_PACKAGES[@]}" curl
    step "Starting the demo home"
    mkdir "$scratch/speech"
    scripts/demo-home say "Okay Nabu." "$scratch/speech/wake.wav"
    scripts/demo-home say "Turn on the kitchen light." "$scratch/speech/command.wav"
    chmod --recursive a+rX "$scratch/speech"
    scripts/demo-home start --dir "$scratch/home" --owner $$ >/dev/null
    # shellcheck source=/dev/null
    source "$scratch/home/env"
}

# copy_whisper FOLDER [NAME]: saves a download, if the model is where scripts/test keeps them. Else the bridge fetches it.
copy_whisper() {
    local model=${XDG_CACHE_HOME:-$HOME/.cache}/voice-bridge/models/ggml-${2:-base}-q8_0.bin
    mkdir -p "$1"
    [[ ! -f $model ]] || cp "$model" "$1"
}

# build_bridge ARGUMENT...: runs `cargo build` with them, and prints the binary's path.
build_bridge() {
    install_packages "${BUILD_PACKAGES[@]}"
    install_rust
    step "Building with $*"
    cargo build --locked --message-format json-render-diagnostics "$@" |
        sed -n 's|.*"executable":"\([^"]*/voice-bridge\)".*|\1|p'
}

# from_conda_forge NAME PACKAGE...: installs them once, in a folder of their own, and prints its path.
from_conda_forge() {
    local folder=${XDG_CACHE_HOME:-$HOME/.cache}/voice-bridge/$1
    if [[ ! -f $folder/installed ]]; then
        command -v micromamba >/dev/null || fail "micromamba is missing" "install it, so that this can fetch ${*:2}"
        step "Installing ${*:2}"
        micromamba create --yes --quiet --prefix "$folder" --override-channels --channel conda-forge "${@:2}" >&2 ||
            return
        touch "$folder/installed"
    fi
    echo "$folder"
}

home_api() {
    curl --fail --silent --noproxy '*' --max-time 30 --header "Authorization: Bearer $HA_TOKEN" "${@:2}" "$HA_URL/api/$1"
}

# prints PATTERN COMMAND...: the command succeeds, and its output matches.
prints() {
    local output
    output=$("${@:2}") && [[ $output =~ $1 ]] && return
    echo "$output" >&2
    return 1
}

# logging FILE COMMAND...: adds what it logs to the file, and shows that if it fails.
logging() {
    "${@:2}" 2>>"$1" || { tail --lines 50 "$1" >&2 && false; }
}

# main_job RECORDINGS BRIDGE...: it wakes, and Home Assistant itself shows the light going on.
main_job() {
    local recordings=$1 bridge=("${@:2}")
    home_api services/light/turn_off --data '{"entity_id": "light.kitchen"}' >/dev/null
    expect "the light starts off" prints '"state":"off"' home_api states/light.kitchen
    expect "the wake word fires" prints '"detections": ?\[[0-9]' "${bridge[@]}" wake --json "$recordings/wake.wav"
    expect "the spoken command is done" prints '"outcome": ?"done"' "${bridge[@]}" hear --json "$recordings/command.wav"
    expect "the light is on" prints '"state":"on"' home_api states/light.kitchen
}

free_address() {
    python3 -c 'import socket; print("%s:%d" % socket.create_server(("127.0.0.1", 0)).getsockname())'
}

# eventually COMMAND...: it succeeds within three minutes.
eventually() {
    local deadline=$((SECONDS + 180))
    until "$@" &>/dev/null; do
        ((SECONDS < deadline)) || return 1
        sleep 1
    done
}
