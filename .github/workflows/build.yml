name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    # The tests unpack Godot from Debian's packages.
    container: rust:1-bookworm
    steps:
      - uses: actions/checkout@v4
      - run: rustup component add clippy rustfmt
      - run: bash .ci/run

  build:
    strategy:
      matrix:
        include:
          # Debian 11 has glibc 2.31, so these load there and on anything later.
          - name: linux-x86_64
            os: ubuntu-24.04
            container: rust:1-bullseye
            targets: x86_64-unknown-linux-gnu
          - name: linux-arm64
            os: ubuntu-24.04-arm
            container: rust:1-bullseye
            targets: aarch64-unknown-linux-gnu
          - name: windows
            os: windows-2022
            targets: x86_64-pc-windows-msvc aarch64-pc-windows-msvc
          - name: macos
            os: macos-15
            targets: aarch64-apple-darwin x86_64-apple-darwin
          - name: android
            os: ubuntu-24.04
            targets: aarch64-linux-android x86_64-linux-android
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    defaults:
      run:
        shell: bash
    env:
      TARGETS: ${{ matrix.targets }}
      # Players then need no Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
      CARGO_TARGET_AARCH64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
      # Android 15 has pages of 16 KB.
      CARGO_TARGET_AARCH64_LINUX_ANDROID_RUSTFLAGS: -C link-arg=-Wl,-z,max-page-size=16384
      CARGO_TARGET_X86_64_LINUX_ANDROID_RUSTFLAGS: -C link-arg=-Wl,-z,max-page-size=16384
      CARGO_TARGET_AARCH64_LINUX_ANDROID_LINKER: aarch64-linux-android24-clang
      CARGO_TARGET_X86_64_LINUX_ANDROID_LINKER: x86_64-linux-android24-clang
    steps:
      - uses: actions/checkout@v4
      - if: matrix.name == 'android'
        run: echo "$ANDROID_NDK_HOME/toolchains/llvm/prebuilt/linux-x86_64/bin" >> "$GITHUB_PATH"
      - run: |
          for target in $TARGETS; do
            rustup target add "$target"
            cargo xtask build --target "$target"
            if [[ $target == aarch64-apple-darwin ]]; then
              mv godot-project/addons/tile_lighter/bin arm64
            fi
          done
      - if: matrix.name == 'macos'
        name: Join the two kinds of Mac
        run: |
          for library in godot-project/addons/tile_lighter/bin/*.dylib; do
            lipo -create "$library" "arm64/$(basename "$library")" -output joined
            codesign --force --sign - joined
            mv joined "$library"
          done
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: godot-project/addons/tile_lighter/bin/
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: [test, build]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          path: godot-project/addons/tile_lighter/bin
          merge-multiple: true
      - run: cargo xtask package --no-build
      - run: gh release create "$GITHUB_REF_NAME" target/package/*.zip --notes-file CHANGELOG.md
        env:
          GH_TOKEN: ${{ github.token }}
