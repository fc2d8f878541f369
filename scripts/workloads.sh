#!/usr/bin/env bash
# Source this to set $WORKLOADS, the directory of benchmark inputs, and $LLVM_SPIRV, the peer, and to build the common
# workloads from Debian's packages. Running it also builds the workloads that its arguments name, and prints both.
set -euo pipefail

root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
export SPIRANT_TOOLS=${SPIRANT_TOOLS:-$root/.tools} PYTHONDONTWRITEBYTECODE=1
export PATH=$SPIRANT_TOOLS/bin:$PATH
# A caller that sets $WORKLOADS also provides the tools.
[ -n "${WORKLOADS:-}" ] || "$root/scripts/setup.sh"
WORKLOADS=$(realpath -m "${WORKLOADS:-$SPIRANT_TOOLS/workloads}")
mkdir -p "$WORKLOADS"

# Packages are unpacked and not installed, as those of libclc and Mesa conflict with each other.
unpack_package() {
    local directory=$WORKLOADS/packages/$1
    [ ! -d "$directory" ] || return 0
    mkdir -p "$directory.part"
    (cd "$directory.part" && apt-get download -qq -o "APT::Sandbox::User=$(id -un)" "$1")
    dpkg -x "$directory.part"/*.deb "$directory.part"
    mv "$directory.part" "$directory"
}

# conda-forge has the translator for LLVM 19. Debian 12's newest is for LLVM 15.
find_peer() {
    local conda=$SPIRANT_TOOLS/llvm-spirv-19
    command -v llvm-spirv-19 && return
    if command -v micromamba >/dev/null; then
        [ -x "$conda/bin/llvm-spirv-19" ] ||
            micromamba create -y -q -p "$conda" -c conda-forge llvm-spirv-19 >&2 || return
        echo "$conda/bin/llvm-spirv-19"
    else
        echo "Without micromamba, the peer is Debian's llvm-spirv-15 and not llvm-spirv-19." >&2
        command -v llvm-spirv-15
    fi
}
LLVM_SPIRV=${LLVM_SPIRV:-$(find_peer)}
export WORKLOADS LLVM_SPIRV
# The peer reads no bitcode that is newer than itself.
peer_llvm=$("$LLVM_SPIRV" --version | grep -oP 'LLVM version \K\d+')

# Debian ships Mesa's libclc as SPIR-V, which the peer turns back into IR.
decompile_mesa_libclc() {
    unpack_package libclc-15
    "$LLVM_SPIRV" -r "$WORKLOADS/packages/libclc-15/usr/lib/clc/$1-mesa3d-.spv" -o -
}

# The nvptx build is the whole library after -O3. It uses no target intrinsics, so it can be retargeted.
retarget_optimized_libclc() {
    local layout=e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1
    unpack_package libclc-22
    llvm-dis-22 "$WORKLOADS/packages/libclc-22/usr/lib/clc/nvptx64--.bc" -o - |
        sed -e 's/^target triple.*/target triple = "spir64-unknown-unknown"/' \
            -e "s/^target datalayout.*/target datalayout = \"$layout\"/" -e 's/addrspace(4)/addrspace(2)/g' | llvm-as-22
}

replicate_libclc() {
    python3 "$root/benches/process/copies.py" "$1" <"$WORKLOADS/libclc.ll" | "llvm-as-$peer_llvm"
}

# The first of N parts, for the sizes at which llc is quick.
split_libclc() {
    local parts
    parts=$(mktemp -d)
    "llvm-split-$peer_llvm" -j "$1" "$WORKLOADS/libclc.bc" -o "$parts/"
    cat "$parts/0"
    rm -r "$parts"
}

compile_for_spir() {
    "clang-$peer_llvm" --target=spir64 -c -emit-llvm -o - "$@"
}

# C++ as SYCL device code at -O0 -g, with the host's standard library headers.
compile_standard_library() {
    local headers=(/usr/include/c++/*)
    compile_for_spir -std=c++17 -fsycl -Xclang -aux-triple -Xclang x86_64-linux-gnu -fno-exceptions -O0 -g \
        -isystem "${headers[-1]}" -isystem "/usr/include/x86_64-linux-gnu/c++/${headers[-1]##*/}" \
        -idirafter /usr/include/x86_64-linux-gnu "$root/benches/standard-library.cpp"
}

# Large OpenCL C at -O2: a hash function and five block ciphers, with the macros that hashcat passes to a driver.
compile_hashcat() {
    local sources=$WORKLOADS/packages/hashcat-data/usr/share/hashcat/OpenCL
    unpack_package hashcat-data
    compile_for_spir -cl-std=CL1.2 -O2 -w -I"$sources" -D{KERNEL_STATIC,INCLUDE_PATH=.,'XM2S(x)=#x','M2S(x)=XM2S(x)'} \
        -D{VENDOR_ID=8,DEVICE_TYPE=2,LOCAL_MEM_TYPE=2,VECT_SIZE=4,KERN_TYPE=13751,ATTACK_{EXEC=10,KERN=0,MODE=0}} \
        -DDGST_{R0=0,R1=1,R2=2,R3=3,ELEM=4} "$sources/m13751-pure.cl"
}

# Writes the workload $1 to standard output.
generate_workload() {
    local number=${1//[^0-9]/}
    case $1 in
    libclc.bc) decompile_mesa_libclc spirv64 ;;
    libclc-32.bc) decompile_mesa_libclc spirv ;;
    libclc.ll) "llvm-dis-$peer_llvm" "$WORKLOADS/libclc.bc" -o - ;;
    libclc-g.bc) "opt-$peer_llvm" -passes=debugify "$WORKLOADS/libclc.bc" -o - ;;
    libclc-o3.bc) retarget_optimized_libclc ;;
    libclc-x*.bc) replicate_libclc "$number" ;;
    libclc-1of*.bc) split_libclc "${number#1}" ;;
    small.bc) compile_for_spir -O2 "$root/examples/saxpy.cl" ;;
    softmax.bc) compile_for_spir -O2 "$root/benches/gpu/applications/softmax.cl" ;;
    calls-libclc.bc) compile_for_spir -O2 "$root/benches/calls-libclc.cl" ;;
    standard-library.bc) compile_standard_library ;;
    hashcat.bc) compile_hashcat ;;
    *) echo "unknown workload $1" >&2 && return 1 ;;
    esac
}

# Builds each named workload that does not exist.
build_workloads() {
    local name
    for name; do
        [ ! -s "$WORKLOADS/$name" ] || continue
        echo "Building $name" >&2
        generate_workload "$name" >"$WORKLOADS/$name.$$"
        mv "$WORKLOADS/$name.$$" "$WORKLOADS/$name"
    done
}

# Exports $SPIRANT as an absolute path. Unless it is set, it is a release build of the checkout.
select_release_build() {
    if [ -z "${SPIRANT:-}" ]; then
        (cd "$root" && cargo build --release --package spirant-cli)
        SPIRANT=${CARGO_TARGET_DIR:-$root/target}/release/spirant
    fi
    SPIRANT=$(realpath "$SPIRANT")
    export SPIRANT
}

build_workloads libclc{.bc,-32.bc,.ll,-g.bc,-o3.bc} small.bc calls-libclc.bc

if [ "${BASH_SOURCE[0]}" = "$0" ]; then
    build_workloads "$@"
    printf 'WORKLOADS=%q\nLLVM_SPIRV=%q\n' "$WORKLOADS" "$LLVM_SPIRV"
fi
