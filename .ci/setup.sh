# shellcheck shell=bash
# How .ci/run and .ci/long begin.

# shellcheck source=bazel/cache.sh
source bazel/cache.sh

step() { printf '\n== %s (at %d s)\n' "$1" "$SECONDS"; }

install_system_packages() {
  local missing=() as_root=()
  command -v git >/dev/null || missing+=(git)
  command -v g++ >/dev/null || missing+=(g++)
  command -v valgrind >/dev/null || missing+=(valgrind)
  command -v chromedriver >/dev/null || missing+=(chromium chromium-driver)
  python3 -c 'import ensurepip, venv' 2>/dev/null || missing+=(python3 python3-venv)
  [[ -e "$(clang -print-runtime-dir 2>/dev/null)/libclang_rt.fuzzer-$(uname -m).a" ]] ||
    missing+=(clang libclang-rt-dev)
  [[ ${#missing[@]} -eq 0 ]] && return
  [[ $EUID -eq 0 ]] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "${missing[@]}"
}

if ! conda_client >/dev/null; then
  echo "CI takes its tools from conda-forge: put micromamba, mamba or conda on PATH." >&2
  exit 2
fi
step "System packages"
install_system_packages
trap './bazelw shutdown' EXIT

corpus=()
# shellcheck disable=SC2034 # Both scripts read it.
[[ ! -d ../shared/corpus ]] || corpus=(../shared/corpus)
