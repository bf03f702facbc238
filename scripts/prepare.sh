# shellcheck shell=bash
# Sourced by the other scripts. Each function makes sure of something that they need, and says so
# before it installs anything.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

readonly tools="${XDG_CACHE_HOME:-$HOME/.cache}/reelgraph/tools"
export PATH="$tools/bin:$PATH"

say() { printf '==> %s\n' "$*" >&2; }
has() { command -v "$1" >/dev/null; }
prints() { "${@:2}" 2>/dev/null | grep -F "$1" >/dev/null; }

# Installs a system package where that needs no password, and otherwise prints the command.
# Arguments: what it is for, then its packages under apt, dnf, pacman and Homebrew.
install_package() {
    local purpose=$1 command
    if has apt-get; then
        command="apt-get update -q && apt-get install -qy --no-install-recommends $2"
    elif has dnf; then
        command="dnf install -y $3"
    elif has pacman; then
        command="pacman -S --needed --noconfirm $4"
    else
        say "Missing: $purpose. With Homebrew: brew install $5"
        exit 1
    fi
    if [[ $EUID == 0 ]]; then
        say "Installing $purpose: $command"
        sh -c "$command"
    elif sudo -n true 2>/dev/null; then
        say "Installing $purpose: sudo sh -c '$command'"
        sudo sh -c "$command"
    else
        say "Missing: $purpose. Install it with: sudo sh -c '$command'"
        exit 1
    fi
}

# Builds a Rust tool into this project's own folder, leaving any other version of it alone.
install_crate() {
    say "Installing $1 into $tools"
    CARGO_PROFILE_DEV_DEBUG=false env -u CARGO_TARGET_DIR \
        cargo install --locked --debug --force --root "$tools" "$@"
}

any_exists() {
    local pattern
    for pattern in "$@"; do
        compgen -G "$pattern" >/dev/null && return
    done
}

prepare_build() {
    has cargo || { say "Missing: Rust 1.95 or later. See https://rustup.rs"; exit 1; }
    has c++ || install_package "a C++ compiler, for RocksDB" g++ gcc-c++ gcc llvm
    # On macOS it comes with the compiler.
    if [[ $OSTYPE != darwin* && -z ${LIBCLANG_PATH:-} ]]; then
        any_exists '/usr/lib*/libclang.so*' '/usr/lib/llvm*/lib/libclang.so*' ||
            install_package "libclang, for RocksDB" libclang-dev clang-devel clang llvm
    fi
    if [[ ! -d $(rustc --print target-libdir --target wasm32-unknown-unknown) ]]; then
        say "Installing Rust's WebAssembly target: rustup target add wasm32-unknown-unknown"
        rustup target add wasm32-unknown-unknown
    fi
}

prepare_wasm_bindgen() {
    local version
    version=$(sed -n 's/^wasm-bindgen = "=\(.*\)"/\1/p' Cargo.toml)
    prints "$version" wasm-bindgen --version ||
        install_crate "wasm-bindgen-cli@$version" --bin wasm-bindgen --config profile.dev.opt-level=1
}

prepare_cargo_leptos() {
    prepare_wasm_bindgen
    has cargo-leptos || install_crate cargo-leptos@0.3.11 --ignore-rust-version --features no_downloads
}

prepare_trunk() {
    prepare_wasm_bindgen
    if has trunk; then
        return
    elif has micromamba; then
        say "Installing Trunk from conda-forge into $tools"
        micromamba create --yes --quiet --prefix "$tools/trunk" --channel conda-forge trunk=0.21.14
        mkdir -p "$tools/bin"
        ln -sf "$tools/trunk/bin/trunk" "$tools/bin/trunk"
    else
        install_crate trunk@0.21.14
    fi
}

prepare_node_packages() {
    has pgrep || install_package "pgrep, for the tests" procps procps-ng procps-ng proctools
    has npm || install_package "Node.js, for the browser tests" "nodejs npm" "nodejs npm" "nodejs npm" node
    if [[ ! tests/browser/node_modules/.package-lock.json -nt tests/browser/package-lock.json ]]; then
        say "Installing the browser tests' packages into tests/browser/node_modules"
        npm --prefix tests/browser ci --no-audit --no-fund
    fi
}

prepare_tests() {
    prepare_build
    [[ -n ${CHROMIUM:-} ]] || has chromium || has chromium-browser || has google-chrome ||
        install_package "Chromium, for the browser tests" chromium chromium chromium "--cask chromium"
    [[ -n ${FIREFOX:-} ]] || has firefox-esr || has firefox ||
        install_package "Firefox, for the browser tests" firefox-esr firefox firefox "--cask firefox"
    if [[ $OSTYPE != darwin* ]] && ! any_exists '/usr/share/vulkan/icd.d/lvp*'; then
        install_package "Mesa's software GPU, for the wgpu test" "mesa-vulkan-drivers libvulkan1" \
            "mesa-vulkan-drivers vulkan-loader" "vulkan-swrast vulkan-icd-loader" mesa
    fi
    has curl || install_package "curl, for the HTTPS test" curl curl curl curl
    has openssl || install_package "OpenSSL, for the HTTPS test" openssl openssl openssl openssl
    prepare_node_packages
    prepare_trunk
}
