#!/usr/bin/env bash
# Install what the tests need on Debian 12: Debian's packages on the system (as root, or with sudo), and the rest
# in .tools, or in $SPIRANT_TOOLS. Completed steps are skipped, and downloads are cached across checkouts.
set -euo pipefail

downloads=${XDG_CACHE_HOME:-$HOME/.cache}/spirant/downloads
mkdir -p "$downloads"
exec 9>"$downloads/lock"
flock 9

tools=${SPIRANT_TOOLS:-$(dirname "$0")/../.tools}
mkdir -p "$tools/bin"
cd "$tools"
tools=$PWD

debian_packages=(
    ca-certificates debian-archive-keyring g++ python3-venv shellcheck time valgrind ocl-icd-libopencl1
    clang-{13,14,15,16,19,22} llvm-{15,19,22} llvm-22-dev libzstd-dev zlib1g-dev
    libvulkan1 mesa-vulkan-drivers vulkan-validationlayers
    # For the benchmarks, and for Mesa's rusticl.
    llvm-spirv-15 libdrm-amdgpu1 libdrm-nouveau2 libdrm-radeon1 libelf1 libsensors5
)
python_packages=(intel-opencl-rt==2026.3.1 intel-cmplr-lib-rt==2026.3.1 tbb==2023.3.0 ruff==0.17.9 mypy==2.5.0)
# Debian 12's own validator is from 2023, and knows neither recent extensions nor recent rules.
spirv_tools_suite=forky
# Debian 12's own lavapipe miscompiles divergent loops. Its package still provides the libraries that this one needs.
lavapipe_suite=bookworm-backports

run_as_root() {
    if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}

update_package_lists() {
    # An unrelated source that is unreachable must not stop the installation.
    run_as_root apt-get update -qq || true
}

get_debian_mirror() {
    apt-get indextargets --format "\$(REPO_URI)" 'Origin: Debian' 'Label: Debian' | sed -n 1p
}

install_debian_packages() {
    local package missing=()
    for package in "${debian_packages[@]}"; do
        [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    echo "Installing ${missing[*]}"
    update_package_lists
    run_as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends --no-remove \
        -o DPkg::Lock::Timeout=300 "${missing[@]}" >/dev/null
}

# download_debian_packages DIRECTORY SUITE PACKAGE...: uses a private apt state, so the system's sources are unchanged.
download_debian_packages() {
    rm -rf "$1"
    mkdir -p "$1/lists/partial"
    cd "$1"
    [ -n "$(get_debian_mirror)" ] || update_package_lists
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $(get_debian_mirror) $2 main" >sources.list
    local apt=(
        apt-get -qq -o "Dir::Etc::SourceList=$PWD/sources.list" -o Dir::Etc::SourceParts=- -o "Dir::Cache=$PWD"
        -o "Dir::State::Lists=$PWD/lists" -o Dir::State::Status=/dev/null -o Acquire::Languages=none
        -o "APT::Sandbox::User=$(id -un)"
    )
    "${apt[@]}" update
    "${apt[@]}" download "${@:3}"
    rm -rf lists ./*.bin
    cd "$tools"
}

download_spirv_tools() {
    download_debian_packages "$downloads/debian" $spirv_tools_suite spirv-tools libc6 libstdc++6 libgcc-s1
}

download_lavapipe() {
    download_debian_packages "$downloads/lavapipe" $lavapipe_suite mesa-vulkan-drivers
}

unpack_lavapipe() {
    dpkg --fsys-tarfile "$downloads"/lavapipe/*.deb | tar -xO --wildcards '*/libvulkan_lvp.so' >libvulkan_lvp.so
    # The loader resolves a relative path against the manifest's directory.
    dpkg --fsys-tarfile "$downloads"/lavapipe/*.deb | tar -xO --wildcards '*/lvp_icd*.json' |
        sed 's|"[^"]*libvulkan_lvp.so"|"./libvulkan_lvp.so"|' >lavapipe.json
}

# The newer suite's tools run with the C library that they were built for, which is unpacked beside them.
unpack_spirv_tools() {
    local root=$tools/spirv-tools package tool libraries loader
    for package in "$downloads"/debian/*.deb; do dpkg -x "$package" "$root"; done
    loader=$(echo "$root"/usr/lib/*/ld-linux*)
    libraries=$(dirname "$loader")
    for tool in spirv-{val,dis,as,link}; do
        printf '#!/bin/bash\nexec %q --library-path %q %q "$@"\n' "$loader" "$libraries" "$root/usr/bin/$tool" >"bin/$tool"
        chmod +x "bin/$tool"
    done
    bin/spirv-val --version >/dev/null
}

download_python_packages() {
    python/bin/pip download --quiet --disable-pip-version-check --dest "$downloads/python" "${python_packages[@]}"
}

install_python_packages() {
    /usr/bin/python3 -m venv --clear python
    run_once "$downloads" download_python_packages "${python_packages[@]}"
    python/bin/pip install --quiet --disable-pip-version-check --no-compile --no-index \
        --find-links "$downloads/python" "${python_packages[@]}"
    ln -sf "$tools"/python/bin/{ruff,mypy} bin/
    mkdir -p vendors
    echo "$tools/python/lib/libintelocl.so" >vendors/intel.icd
}

# run_once DIRECTORY STEP INPUT...: run a step, unless a stamp in DIRECTORY records its success with the same input.
run_once() {
    local stamp=$1/$2.done input="$1 ${*:3}"
    [ "$(cat "$stamp" 2>/dev/null)" != "$input" ] || return 0
    echo "${2//_/ }: ${*:3}"
    "$2"
    echo "$input" >"$stamp"
}

install_debian_packages
run_once "$downloads" download_spirv_tools "spirv-tools/$spirv_tools_suite"
run_once "$tools" unpack_spirv_tools "spirv-tools/$spirv_tools_suite"
run_once "$downloads" download_lavapipe "mesa/$lavapipe_suite"
run_once "$tools" unpack_lavapipe "mesa/$lavapipe_suite"
run_once "$tools" install_python_packages "${python_packages[@]}"
