# shellcheck shell=bash
# What the scripts share, above all for setting up a bare Debian machine. install_rust needs the project's root.

# shellcheck disable=SC2034  # The scripts that source this file read these lists.
{
    BUILD_PACKAGES=(build-essential ca-certificates cmake curl libasound2-dev libclang-dev pkg-config python3-pip)
    DEMO_HOME_PACKAGES=(ffmpeg libturbojpeg0)
    VIRTUAL_AUDIO_PACKAGES=(libasound2-plugins pulseaudio-utils pulseaudio)
}

step() {
    printf '==> %s\n' "$*" >&2
}

fail() {
    printf 'error: %s\n  help: %s\n' "$1" "$2" >&2
    exit 1
}

# show_help_if_asked ARGUMENT...: with none, or with --help, prints the comment that opens the script, and exits.
show_help_if_asked() {
    [[ $# == 0 || $1 == --help || $1 == -h ]] || return 0
    sed -n '2,/^set /s/^# \?//p' "$0"
    exit $(($# ? 0 : 2))
}

as_root() {
    if ((EUID == 0)); then
        "$@"
    elif command -v sudo >/dev/null; then
        sudo "$@"
    else
        fail "installing packages needs root, and sudo is missing" "as root, run: $*"
    fi
}

install_packages() {
    if ! command -v dpkg-query >/dev/null; then
        step "This is not Debian, so make sure that you have the equivalents of: $*"
        return
    fi
    local package missing=()
    for package; do
        [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    step "Installing ${missing[*]}"
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get --yes --quiet=2 --option DPkg::Lock::Timeout=600)
    # One unreachable source fails the update, though the packages may all come from the others.
    as_root "${apt[@]}" update </dev/null >&2 || true
    # --no-remove: never replace the user's own sound server, or anything else.
    as_root "${apt[@]}" install --no-install-recommends --no-remove "${missing[@]}" </dev/null >&2
}

rust_is_recent() {
    local wanted found
    wanted=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
    found=$(cargo --version 2>/dev/null | cut -d' ' -f2) || return 1
    printf '%s\n' "$wanted" "$found" | sort --check=silent --version-sort
}

install_rust() {
    rust_is_recent && return
    PATH=${CARGO_HOME:-$HOME/.cargo}/bin:$PATH
    rust_is_recent && return
    # The user's default toolchain stays as it is.
    export RUSTUP_TOOLCHAIN=stable
    step "Installing Rust"
    if command -v rustup >/dev/null; then
        rustup toolchain install stable --profile minimal
    else
        curl --proto '=https' --fail --silent --show-error --max-time 300 https://sh.rustup.rs |
            sh -s -- -y --no-modify-path --profile minimal
    fi
}
