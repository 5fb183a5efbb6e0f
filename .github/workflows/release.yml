# A tag such as v0.1.0 builds the packages and the images for both architectures, and drafts a release.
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
      - uses: actions/checkout@v7
      - name: The tag is the version in Cargo.toml
        if: github.event_name == 'push'
        run: grep --line-regexp --fixed-strings "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - run: scripts/check-compose

  package:
    needs: check
    strategy:
      matrix: &machines
        include:
          - {architecture: amd64, app: amd64, runner: ubuntu-24.04}
          - {architecture: arm64, app: aarch64, runner: ubuntu-24.04-arm}
    runs-on: ${{ matrix.runner }}
    # The oldest Debian that the package is for.
    container: rust:1.95-bookworm
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - run: scripts/check-unit
      - run: scripts/build-debs ${{ matrix.architecture }}
      - name: It installs, and finds its wake word
        run: |
          apt-get install --yes ./target/debian/*.deb
          voice-bridge models list | grep 'okay_nabu .* ready'
      - name: It runs without AVX2
        if: matrix.architecture == 'amd64'
        run: scripts/check-x86 /usr/bin/voice-bridge
      - uses: actions/upload-artifact@v7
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
      - uses: actions/checkout@v7
      - uses: mamba-org/setup-micromamba@v3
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
      - uses: actions/checkout@v7
      - run: docker build --file deploy/Dockerfile --tag voice-bridge:${{ matrix.architecture }} .
      - run: docker run --rm voice-bridge:${{ matrix.architecture }} models list | grep 'okay_nabu .* ready'
      - name: Build the app's image
        run: |
          docker build --file deploy/Dockerfile --build-arg BUILD_ARCH=${{ matrix.app }} \
            --label io.hass.type=app --label io.hass.arch=${{ matrix.app }} --label "io.hass.version=${GITHUB_REF_NAME#v}" \
            --tag voice-bridge-app:${{ matrix.architecture }} .
      - run: docker save --output ${{ matrix.architecture }}.tar voice-bridge{,-app}:${{ matrix.architecture }}
      - uses: actions/upload-artifact@v7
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
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - name: Push the images
        run: |
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$GH_TOKEN"
          docker load --input amd64.tar
          docker load --input arm64.tar
          for kind in "" -app; do
            image=ghcr.io/${GITHUB_REPOSITORY,,}$kind:${GITHUB_REF_NAME#v}
            for architecture in amd64 arm64; do
              docker tag "voice-bridge$kind:$architecture" "$image-$architecture"
              docker push "$image-$architecture"
            done
            docker buildx imagetools create --tag "$image" "$image-amd64" "$image-arm64"
          done
      - name: Offer that image as the app, on the branch `app`
        run: |
          git worktree add --orphan -b app "$RUNNER_TEMP/app"
          deploy/app/publish "ghcr.io/${GITHUB_REPOSITORY,,}-app" "$RUNNER_TEMP/app"
          cd "$RUNNER_TEMP/app"
          git add .
          git -c user.name="$GITHUB_ACTOR" -c user.email="$GITHUB_ACTOR@users.noreply.github.com" \
            commit --message "Release $GITHUB_REF_NAME"
          git push --force "https://x-access-token:$GH_TOKEN@github.com/$GITHUB_REPOSITORY" app
      - name: Draft the release
        run: |
          sha256sum -- *.deb >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes ./*.deb SHA256SUMS
