# shellcheck shell=bash
# Things that are made once and kept in a cache outside the checkout.

namekeep_cache="${NAMEKEEP_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/namekeep}"

# Prints the conda client on PATH, or fails if there is none.
conda_client() {
  local client
  for client in micromamba mamba conda; do
    command -v "$client" && return
  done
  return 1
}

# cache_path NAME FILE: the folder for NAME, which changes when FILE does.
cache_path() {
  echo "$namekeep_cache/$1-$(cksum <"$2" | cut -d' ' -f1)"
}

# make_once DIR COMMAND...: runs COMMAND to fill DIR, unless an earlier call
# finished doing so. What an interrupted call left is thrown away.
make_once() {
  local dir="$1"
  shift
  [[ -e "$dir/.complete" ]] && return
  mkdir -p "$namekeep_cache"
  (
    if command -v flock >/dev/null; then flock 9; fi
    [[ -e "$dir/.complete" ]] && exit
    rm -rf "$dir"
    "$@" >&2 && touch "$dir/.complete"
  ) 9>"$dir.lock"
}

# create_conda_environment DIR SPEC_FILE
create_conda_environment() {
  echo "Making a conda-forge environment in $1"
  "$(conda_client)" create --yes --quiet --prefix "$1" \
    --override-channels --channel conda-forge --file "$2"
}

# create_python_environment DIR REQUIREMENTS_FILE
create_python_environment() {
  echo "Making a Python environment in $1"
  "${PYTHON:-python3}" -m venv "$1" &&
    "$1/bin/python" -m pip install --quiet --requirement "$2"
}
