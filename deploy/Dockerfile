# The bridge's image. Build it from the project's root: docker build --file deploy/Dockerfile .
ARG RUST_IMAGE=docker.io/library/rust:1.95-bookworm
ARG DEBIAN_IMAGE=docker.io/library/debian:bookworm-slim
# With this set, as Home Assistant's Supervisor does, the image is the app's.
ARG BUILD_ARCH=

FROM ${RUST_IMAGE} AS tools
RUN apt-get update \
    && apt-get install --yes --no-install-recommends cmake libasound2-dev libclang-dev pkg-config python3-pip

FROM tools AS build
WORKDIR /source
COPY . .
# Crates and their compiled code outlive a build, so an update compiles only the bridge.
ARG CARGO_HOME=/cache/cargo
ARG CARGO_TARGET_DIR=/cache/target
RUN --mount=type=cache,target=/cache \
    cargo build --release --locked \
    && install -D "$CARGO_TARGET_DIR/release/voice-bridge" /package/bin/voice-bridge \
    && python3 deploy/bundle.py /package \
    && install deploy/healthcheck /package/bin/voice-bridge-healthcheck

FROM ${DEBIAN_IMAGE} AS bridge
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates curl libasound2 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --groups audio --no-log-init --home-dir /var/lib/voice-bridge voice-bridge \
    && install --directory --owner voice-bridge --group voice-bridge /var/lib/voice-bridge /var/lib/voice-bridge/models
COPY --from=build /package /usr
LABEL org.opencontainers.image.title=voice-bridge \
    org.opencontainers.image.description="Fast, honest voice control for Home Assistant" \
    org.opencontainers.image.licenses=Apache-2.0
# The service's layout: settings in /etc/voice-bridge, and data and models in /var/lib/voice-bridge.
ENV XDG_CONFIG_HOME=/etc XDG_DATA_HOME=/var/lib VOICE_BRIDGE_SERVER__LISTEN=0.0.0.0:8080
USER 10001
VOLUME ["/var/lib/voice-bridge", "/var/lib/voice-bridge/models"]
EXPOSE 8080
# The first start downloads Whisper.
HEALTHCHECK --interval=30s --timeout=10s --start-period=10m CMD ["voice-bridge-healthcheck"]
ENTRYPOINT ["voice-bridge"]
CMD ["run"]

FROM bridge AS bridge-app
# The Supervisor makes /data, and the options in it, for root alone.
USER root
# It also mounts an asound.conf, which sends sound to its PulseAudio.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends libasound2-plugins \
    && rm -rf /var/lib/apt/lists/*
# The Supervisor would hold up its start for a check that passes only once Home Assistant is up.
HEALTHCHECK NONE
CMD ["app"]

FROM bridge${BUILD_ARCH:+-app}
