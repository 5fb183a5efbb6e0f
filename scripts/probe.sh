# shellcheck shell=bash
# What the scripts that run Whisper's kernels by themselves share: crates/probe, and a cross-build for 64-bit Arm.
# They source this from the project's root.
source scripts/packaging.sh

# The development profile optimises the kernels and whisper.cpp as a release does, and the tests have built it already.
build_probe() {
    install_packages "${BUILD_PACKAGES[@]}"
    install_rust
    cargo build --quiet --locked --example whisper-probe
    realpath "${CARGO_TARGET_DIR:-target}/debug/examples/whisper-probe"
}

# whisper_file MODEL: has the bridge fetch it if need be, and prints its path.
whisper_file() {
    local folder=${VOICE_BRIDGE_MODELS_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/voice-bridge/models}
    if [[ ! -f $folder/ggml-$1-q8_0.bin ]]; then
        VOICE_BRIDGE_MODELS_DIR=$folder VOICE_BRIDGE_WHISPER__MODEL=$1 VOICE_BRIDGE_WHISPER__SECOND_OPINION=off \
            "${VOICE_BRIDGE_BINARY:-$(build_bridge --bin voice-bridge)}" --config /dev/null models pull >&2 || return
    fi
    echo "$folder/ggml-$1-q8_0.bin"
}

readonly ARM=aarch64-unknown-linux-gnu

# build_for_arm COMMAND ARGUMENT...: runs that command of cargo's, and prints the path of the program that it built.
build_for_arm() (
    install_rust
    install_packages qemu-user
    [[ $(uname --machine) == aarch64 ]] || install_packages gcc-aarch64-linux-gnu libc6-dev-arm64-cross
    if [[ ! -d $(rustc --print target-libdir --target $ARM) ]]; then
        if command -v micromamba >/dev/null; then
            version=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
            PATH=$(from_conda_forge "rust-$version" "rust=$version" "rust-std-$ARM=$version")/bin:$PATH
        else
            rustup target add $ARM >&2 ||
                fail "Rust has no standard library for $ARM" "install rustup or micromamba, which can fetch it"
        fi
    fi
    step "Building for Arm"
    # Only the kernels and their vector code are optimised, to save time.
    CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc \
        cargo "$@" --quiet --locked --target $ARM --target-dir "${CARGO_TARGET_DIR:-target}/arm" \
        --config 'profile.dev.package."*".opt-level=0' --config profile.dev.package.rten-simd.opt-level=2 \
        --message-format json-render-diagnostics |
        sed -n 's|.*"executable":"\([^"]*\)".*|\1|p'
)

# shellcheck disable=SC2034  # The scripts that source this file read these.
{
    # Those of a Raspberry Pi 4 and of a Pi 5, each with the kernel that it must get.
    declare -rA ARM_PROCESSORS=([cortex-a72]="NEON" [cortex-a76]="NEON with dot products")
    ARM_EMULATOR=(qemu-aarch64 -L /usr/aarch64-linux-gnu)
}
