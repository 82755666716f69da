# The commands of .ci/run, but for the tests that need the outside vectors, plus the WebAssembly example,
# other systems, and the race on ARM64.
name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  CARGO_INCREMENTAL: 0
  # The instruction and stack budgets were measured with this compiler.
  RUSTUP_TOOLCHAIN: 1.95.0

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install 1.95.0 --profile minimal
      - run: cargo test --workspace
      - run: cargo test --profile dev --package small-stack
      - run: cargo test --release --package small-stack
      - run: cargo run --release --example sign_file -- README.md

  # Shared runners are noisy, so this prints its table and judges nothing.
  race:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04-arm, macos-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install 1.95.0 --profile minimal
      - run: cargo xtask race ml-dsa --all-peers | tee -a "$GITHUB_STEP_SUMMARY"

  xtask:
    strategy:
      fail-fast: false
      matrix:
        task: [check, package, interop, instructions, instructions --arm, firmware, c, constant-time, fuzz, cross, wasm]
    # It has QEMU 8.2, the last that loads our plugin.
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - name: Install Rust
        run: |
          rustup toolchain install 1.89 --profile minimal
          rustup toolchain install 1.95.0 --profile minimal --component clippy,rustfmt,rust-src
          rustup target add thumbv7em-none-eabihf thumbv6m-none-eabi riscv32imac-unknown-none-elf \
            thumbv8m.base-none-eabi thumbv8m.main-none-eabihf armv7-unknown-linux-gnueabihf \
            x86_64-unknown-none aarch64-unknown-linux-gnu s390x-unknown-linux-gnu i686-unknown-linux-gnu \
            wasm32-unknown-unknown wasm32-wasip1
          echo "LATTISIG_SOURCE_TOOLCHAIN=$(rustc --print sysroot)" >> "$GITHUB_ENV"
      - name: Install emulators and cross linkers
        run: |
          sudo apt-get update
          sudo apt-get install -y --no-install-recommends llvm valgrind qemu-system-arm qemu-system-misc qemu-user \
            gcc-arm-none-eabi gcc-arm-linux-gnueabihf gcc-aarch64-linux-gnu gcc-s390x-linux-gnu gcc-i686-linux-gnu \
            libc6-dev-armhf-cross libc6-dev-arm64-cross libc6-dev-s390x-cross libc6-dev-i386-cross
      - run: cargo xtask ${{ matrix.task }}

  openssl-and-licences:
    runs-on: ubuntu-latest
    defaults:
      run:
        shell: bash -el {0}
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install 1.95.0 --profile minimal
      - uses: mamba-org/setup-micromamba@v3
        with:
          environment-name: tools
          create-args: openssl>=3.5 cargo-deny
      - run: |
          export LATTISIG_OPENSSL="$CONDA_PREFIX/bin/openssl"
          cargo xtask openssl
          cargo xtask tls
          cargo test --workspace --test keys -- --ignored openssl_verifies
      - run: cargo deny check licenses bans sources
