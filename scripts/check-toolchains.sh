#!/usr/bin/env bash
# Build the programs of spirv-tests/toolchains with spirant as the compiler's llvm-spirv, and run them on Intel's CPU
# runtime. The compilers are installed on first use, with micromamba and pip.
#     [COMPILER_FLAGS='-O0 -g'] check-toolchains.sh [FILE...]
set -euo pipefail
root=$(realpath "$(dirname "$0")/..")
toolchains=${SPIRANT_TOOLCHAINS:-${XDG_CACHE_HOME:-$HOME/.cache}/spirant/toolchains}
dpcpp=$toolchains/dpcpp openmp=$toolchains/openmp clang23=$toolchains/clang23
read -ra compiler_flags <<<"${COMPILER_FLAGS:--O2}"
[ $# -gt 0 ] || set -- "$root"/spirv-tests/toolchains/*.{cpp,hip}

install_toolchains() {
    [ -x "$dpcpp/bin/icpx" ] || micromamba create -y -q -p "$dpcpp" -c conda-forge \
        dpcpp_impl_linux-64=2025.3.2 gcc_impl_linux-64=13 gxx_impl_linux-64=13
    [ -x "$clang23/bin/clang" ] || micromamba create -y -q -p "$clang23" -c conda-forge clang=23
    # conda-forge's icpx lacks the OpenMP offload libraries, which it expects under its own prefix.
    if [ ! -d "$dpcpp/opt/compiler/lib" ]; then
        /usr/bin/python3 -m venv --clear "$openmp"
        "$openmp/bin/pip" install --quiet --disable-pip-version-check intel-openmp==2025.3.2
        cp -r "$openmp/opt/compiler/lib" "$dpcpp/opt/compiler/"
    fi
}

run_with_intel_runtime() {
    LD_LIBRARY_PATH=$dpcpp/lib:$openmp/lib OCL_ICD_VENDORS=$dpcpp/etc/OpenCL/vendors OMP_TARGET_OFFLOAD=MANDATORY \
        LIBOMPTARGET_PLUGIN=opencl LIBOMPTARGET_DEVICETYPE=cpu timeout 300 "$@"
}

# check_icpx_program FILE FLAG...
check_icpx_program() {
    local program=$output_directory/program
    run_with_intel_runtime "$dpcpp/bin/icpx" -B"$output_directory" -w "${compiler_flags[@]}" "$@" -o "$program" &&
        run_with_intel_runtime "$program"
}

# check_hip_kernel FILE CLANG FLAG...
check_hip_kernel() {
    local actual expected=$'arg 0: 25 30 4 1\narg 1: 1 5' module=$output_directory/module
    "${@:2}" -B"$output_directory" -x hip --offload=spirv64 --cuda-device-only --no-gpu-bundle-output -nogpuinc \
        -nogpulib "${compiler_flags[@]}" -c "$1" -o "$module" || return
    actual=$(run_with_intel_runtime "$spirant" run "$module" --global 1 --arg 'i32[4]' 'i32[]=1,5')
    [ "$actual" = "$expected" ] || { echo "${*:2}: expected \"$expected\", found \"$actual\"" && return 1; }
}

# Without -emit-llvm, clang runs the llvm-link of its own version, which is not installed for 23.
check_hip_program() {
    check_hip_kernel "$1" clang-19 && check_hip_kernel "$1" clang-22 &&
        check_hip_kernel "$1" "$clang23/bin/clang" -emit-llvm
}

check_program() {
    case $(basename "$1") in
    *.hip) check_hip_program "$1" ;;
    openmp*) check_icpx_program "$1" -fiopenmp -fopenmp-targets=spir64 -I"$openmp/opt/compiler/include" -L"$openmp/lib" ;;
    *) check_icpx_program "$1" -fsycl ;;
    esac
}

install_toolchains
[ -n "${SPIRANT:-}" ] || cargo build --quiet --release --manifest-path "$root/Cargo.toml" --package spirant-cli
spirant=$(realpath "${SPIRANT:-$root/target/release/spirant}")
output_directory=$(mktemp -d)
trap 'rm -rf "$output_directory"' EXIT
for name in llvm-spirv{,-19,-22}; do ln -s "$spirant" "$output_directory/$name"; done

failure_count=0
for file in "$@"; do
    if check_program "$file"; then
        echo "ok: $(basename "$file")"
    else
        echo "FAILED: $(basename "$file")"
        failure_count=$((failure_count + 1))
    fi
done
[ $failure_count -eq 0 ]
