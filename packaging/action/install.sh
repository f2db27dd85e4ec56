#!/bin/bash
# Downloads a release's archive for this runner, checks its checksum, and puts the program on later steps' PATH.
set -euo pipefail

fail() {
    echo "::error::$1"
    exit 2
}

version=${CUKEPROOF_VERSION:-$(sed -n 's/^version = "\(.*\)"$/\1/p' "$GITHUB_ACTION_PATH/Cargo.toml")}
version=${version#v}
[[ $version =~ ^[0-9]+\.[0-9]+\.[0-9]+[0-9A-Za-z.+-]*$ ]] || fail "The version must be a release's, such as 0.2.0"

sha256=(sha256sum)
case $RUNNER_OS-$RUNNER_ARCH in
    Linux-X64) platform=linux-x64 ;;
    Linux-ARM64) platform=linux-arm64 ;;
    macOS-X64) platform=darwin-x64 sha256=(shasum -a 256) ;;
    macOS-ARM64) platform=darwin-arm64 sha256=(shasum -a 256) ;;
    Windows-X64) platform=win32-x64 ;;
    *) fail "cukeproof has no release for $RUNNER_OS on $RUNNER_ARCH; build it with cargo install" ;;
esac

name=cukeproof-$version-$platform
cd "$RUNNER_TEMP"
# An earlier step of the job may have installed it.
if [ ! -d "$name" ]; then
    for file in "$name.tar.gz" "$name.tar.gz.sha256"; do
        url=$CUKEPROOF_RELEASES_URL/v$version/$file
        curl --fail --silent --show-error --location --retry 3 --output "$file" "$url" || fail "Cannot download $url"
    done
    "${sha256[@]}" -c "$name.tar.gz.sha256" || fail "$name.tar.gz does not match its checksum"
    tar -xzf "$name.tar.gz"
fi
"$name/cukeproof" --version
echo "$RUNNER_TEMP/$name" >>"$GITHUB_PATH"
