#!/usr/bin/env bash
# Check spirant as installed outside the checkout: from the archives of `cargo package`, and from a git URL, which
# has what is committed. Each installed command translates the module that is given, such as libclc, or else an example.
set -euo pipefail
root=$(realpath "$(dirname "$0")/..")
input=$(realpath "${1:-$root/examples/scale.ll}")
export PATH=${SPIRANT_TOOLS:-$root/.tools}/bin:$PATH
# One target directory for all builds, so that dependencies are compiled once.
export CARGO_TARGET_DIR=$root/target/check-package
command -v spirv-val >/dev/null || { echo "spirv-val is not installed: run scripts/setup.sh" >&2 && exit 1; }

work_directory=$(mktemp -d)
trap 'rm -rf "$work_directory"' EXIT
cd "$work_directory"

# check_install NAME ARGUMENT...
check_install() {
    echo "==> The command, from $1"
    cargo install --quiet --debug --root "$1" "${@:2}"
    "$1/bin/spirant" "$input" -o "$1.spv"
    spirv-val "$1.spv"
}

echo "==> The archives"
rm -rf "$CARGO_TARGET_DIR/package"
(cd "$root" && cargo package --quiet --no-verify --allow-dirty)
# The unpacked archives replace the registry.
mkdir .cargo
echo '[patch.crates-io]' >.cargo/config.toml
for archive in "$CARGO_TARGET_DIR"/package/*.crate; do
    package=$(basename "$archive" .crate)
    crate=${package%-*}
    mkdir "$crate"
    # Reset the modification times, or cargo would reuse the artifacts of an earlier run.
    tar -xzf "$archive" --touch --strip-components=1 -C "$crate"
    cmp "$root/LICENSE" "$crate/LICENSE"
    case $crate in
    spirant-cli | spirant-capi | spirant-kernel | spirant-python) ;;
    *) echo "$crate = { path = \"$crate\" }" >>.cargo/config.toml ;;
    esac
done
check_install archives --path spirant-cli

echo "==> The C library, from its archive"
cargo build --quiet --manifest-path spirant-capi/Cargo.toml
cc -I spirant-capi/include spirant-capi/examples/link.c "$CARGO_TARGET_DIR/debug/libspirant.a" -lm -pthread -o link
./link c.spv "$root/examples/scale.ll"
spirv-val c.spv

echo "==> A new crate, from the README"
cargo new --quiet --vcs none reader
echo 'spirant = "*"' >>reader/Cargo.toml
awk '/^```/ { inside = $0 == "```rust"; next } inside' "$root/README.md" >reader/src/main.rs
cargo run --quiet --manifest-path reader/Cargo.toml -- "$input" | grep "^$(wc -c <archives.spv) bytes"

echo "==> The docs, from the archives"
RUSTDOCFLAGS=-Dwarnings cargo doc --quiet --no-deps --manifest-path spirant/Cargo.toml

rm -r .cargo
check_install git --locked --git "file://$root" spirant-cli
echo "All checks passed."
