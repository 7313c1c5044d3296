# A tag such as v1.2.0 makes a draft release with every package. A run by hand only builds them.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The older the system that builds a Linux program, the more systems run it.
          - { runner: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc }
          - { runner: macos-15, target: aarch64-apple-darwin }
          - { runner: macos-15, target: x86_64-apple-darwin }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target "$TARGET"
      - if: runner.os == 'Windows'
        run: choco install zip --no-progress

      - name: Zip
        run: mkdir dist && mv "$(packaging/zip "$TARGET")" dist
      - name: Check a sample with the program that was built
        if: matrix.target != 'x86_64-apple-darwin'
        run: |
          "target/$TARGET/release/voxwing" check levels/reactor.ron --min-routes 1
      - name: Debian package
        if: runner.os == 'Linux'
        run: packaging/deb "target/$TARGET/release/voxwing" dist
      - uses: actions/upload-artifact@v4
        with:
          name: package-${{ matrix.target }}
          path: dist

      - name: Godot library
        run: >-
          cargo build --release --locked --target "$TARGET"
          --manifest-path src/engines/Cargo.toml -p voxwing-godot
      - uses: actions/upload-artifact@v4
        with:
          name: godot-${{ matrix.target }}
          if-no-files-found: error
          path: |
            src/engines/target/${{ matrix.target }}/release/*voxwing_godot.so
            src/engines/target/${{ matrix.target }}/release/*voxwing_godot.dll
            src/engines/target/${{ matrix.target }}/release/*voxwing_godot.dylib

  # One add-on serves every system. It is put together on macOS, which has `lipo`.
  godot:
    needs: build
    runs-on: macos-15
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v5
        with:
          pattern: godot-*
          path: libraries
      - run: |
          lipo -create libraries/*/*.dylib -output libraries/libvoxwing_godot.dylib
          mkdir add-on
          packaging/godot "$PWD/add-on" "$PWD"/libraries/*/*.{so,dll} "$PWD"/libraries/*.dylib
          version=$(sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
          cd add-on && zip -qr "../voxwing-godot-$version.zip" addons
      - uses: actions/upload-artifact@v4
        with:
          name: package-godot
          path: voxwing-godot-*.zip

  release:
    if: github.ref_type == 'tag'
    needs: [build, godot]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          pattern: package-*
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum voxwing* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --generate-notes voxwing* SHA256SUMS
