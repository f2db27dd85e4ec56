name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    # Debian, because Ubuntu's Chromium is a snap. The tag is the workspace's `rust-version`.
    container: rust:1.95-bookworm
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-go@v6
        with: { go-version: stable, cache: false }
      - uses: actions/setup-node@v6
        with: { node-version: 24 }
      - uses: mamba-org/setup-micromamba@v3
      - run: apt-get update -qq && apt-get install -y -qq --no-install-recommends default-jdk-headless maven
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: rustup component add clippy rustfmt
      - run: .ci/run --without-outside-data
