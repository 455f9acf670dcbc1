# Builds a binary for each platform, packs them for npm, tries each package on its own platform, and
# drafts a GitHub release. It publishes to no registry: docs/install.md has those steps.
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

jobs:
  build:
    strategy:
      matrix:
        include:
          - { target: x86_64-unknown-linux-gnu, os: ubuntu-24.04, container: "rust:bookworm" }
          - { target: aarch64-unknown-linux-gnu, os: ubuntu-24.04-arm, container: "rust:bookworm" }
          - { target: x86_64-unknown-linux-musl, os: ubuntu-24.04 }
          - { target: x86_64-apple-darwin, os: macos-latest }
          - { target: aarch64-apple-darwin, os: macos-latest }
          - { target: x86_64-pc-windows-msvc, os: windows-latest }
    runs-on: ${{ matrix.os }}
    # A binary needs the glibc that it was built with, and Debian 12's is older than the runner's.
    container: ${{ matrix.container }}
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup update stable --no-self-update && rustup default stable && rustup target add "$TARGET"
      # The allocator is written in C.
      - if: endsWith(matrix.target, 'musl')
        run: sudo apt-get update && sudo apt-get install --yes musl-tools
      - run: cargo build --release --locked --package stylescope-mcp-server --target "$TARGET"
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.target }}
          path: |
            target/${{ matrix.target }}/release/stylescope
            target/${{ matrix.target }}/release/stylescope.exe
          if-no-files-found: error

  pack:
    needs: build
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v7
        with:
          path: target/binaries
      - run: rustup update stable --no-self-update
      - run: cargo xtask dist --binaries target/binaries --repository "$GITHUB_REPOSITORY"
      - name: Check that the tag is the version
        if: github.ref_type == 'tag'
        run: test "$GITHUB_REF_NAME" = "v$(jq --raw-output .version target/dist/server.json)"
      - uses: actions/upload-artifact@v6
        with:
          name: dist
          path: target/dist

  try:
    needs: pack
    strategy:
      matrix:
        include:
          - { platform: linux-x64, os: ubuntu-latest }
          - { platform: linux-arm64, os: ubuntu-24.04-arm }
          - { platform: darwin-arm64, os: macos-latest }
          - { platform: win32-x64, os: windows-latest }
    runs-on: ${{ matrix.os }}
    env:
      PLATFORM: ${{ matrix.platform }}
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: dist
          path: dist
      - run: npm install --offline ./dist/stylescope-[0-9]*.tgz ./dist/stylescope-"$PLATFORM"-[0-9]*.tgz
      - run: npx --no-install stylescope call check_scss '{"source":"a { width:1px + 2px }"}'

  draft:
    if: github.ref_type == 'tag'
    needs: try
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: dist
          path: dist
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --generate-notes --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
