# A tag such as v0.1.0 builds the packages and the image for both architectures, and drafts a release.
# Started by hand, it builds and checks them, and publishes nothing.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v4
      - name: The tag is the version in Cargo.toml
        if: github.event_name == 'push'
        run: grep --line-regexp --fixed-strings "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - run: scripts/check-compose

  package:
    needs: check
    strategy:
      matrix: &machines
        include:
          - {architecture: amd64, runner: ubuntu-24.04}
          - {architecture: arm64, runner: ubuntu-24.04-arm}
    runs-on: ${{ matrix.runner }}
    # The oldest Debian that the package is for.
    container: rust:1.95-bookworm
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: scripts/check-unit
      - run: scripts/build-debs ${{ matrix.architecture }}
      - name: It installs, and finds its wake word
        run: |
          apt-get install --yes ./target/debian/*.deb
          voice-bridge models list | grep 'okay_nabu .* ready'
      - name: It runs without AVX2
        if: matrix.architecture == 'amd64'
        run: scripts/check-x86 /usr/bin/voice-bridge
      - uses: actions/upload-artifact@v4
        with:
          name: deb-${{ matrix.architecture }}
          path: target/debian/*.deb

  # Users build these for themselves, so nothing is kept.
  gpu:
    needs: check
    strategy:
      fail-fast: false
      matrix:
        feature: [cuda, vulkan]
    runs-on: ubuntu-24.04
    container: rust:1.95-bookworm
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          download-micromamba: true
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: scripts/check-${{ matrix.feature }} --release

  image:
    needs: check
    strategy:
      matrix: *machines
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: docker build --file deploy/Dockerfile --tag voice-bridge:${{ matrix.architecture }} .
      - run: docker run --rm voice-bridge:${{ matrix.architecture }} models list | grep 'okay_nabu .* ready'
      - run: docker save --output ${{ matrix.architecture }}.tar voice-bridge:${{ matrix.architecture }}
      - uses: actions/upload-artifact@v4
        with:
          name: image-${{ matrix.architecture }}
          path: ${{ matrix.architecture }}.tar
          retention-days: 1

  publish:
    needs: [package, gpu, image]
    if: github.event_name == 'push'
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    permissions:
      contents: write
      packages: write
    env:
      GH_TOKEN: ${{ github.token }}
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Push the image
        run: |
          image=ghcr.io/${GITHUB_REPOSITORY,,}:${GITHUB_REF_NAME#v}
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$GH_TOKEN"
          for architecture in amd64 arm64; do
            docker load --input "$architecture.tar"
            docker tag "voice-bridge:$architecture" "$image-$architecture"
            docker push "$image-$architecture"
          done
          docker buildx imagetools create --tag "$image" "$image-amd64" "$image-arm64"
      - name: Draft the release
        run: |
          sha256sum -- *.deb >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes ./*.deb SHA256SUMS
