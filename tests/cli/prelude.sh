# shellcheck shell=bash
# What every command of a text case may use. $BUILT holds the test's data files.
set -o pipefail
export LC_ALL=C

namekeep() { "$BUILT/cli/namekeep" "$@"; }

# onnx FILE NOTATION, and tflite FILE TITLE: see make_model.cc.
onnx() { "$BUILT/tests/cli/make_model" onnx "$2" | save "$1"; }
tflite() { "$BUILT/tests/cli/make_model" tflite "$2" | save "$1"; }

# checkpoint FILE HEADER DATA: a safetensors file. DATA may hold printf's escapes.
checkpoint() {
  local header="$2"
  while ((${#header} % 8)); do header+=' '; done
  printf '%b%s%b' "$(printf '\\x%02x' $((${#header} % 256)) $((${#header} / 256)) 0 0 0 0 0 0)" \
    "$header" "$3" | save "$1"
}

# save FILE: writes standard input there, making any folders on the way.
save() { mkdir -p "$(dirname "$1")" && cat >"$1"; }

# names MODEL [KIND_PATTERN]: its names on one line, by default those of values.
names() {
  namekeep list "$1" |
    awk -F'\t' -v kinds="^(${2:-input|output|initializer|value})$" '$2 ~ kinds { print $1 }' | paste -sd' '
}

# found FILE TEXT...: those of the texts that stand in the file.
found() {
  local text
  for text in "${@:2}"; do if grep -qaF -- "$text" "$1"; then echo "$text"; fi; done
}

# stamp FILE: its size and time, as a journal of moves has them.
stamp() { stat -c '%s %.9Y' "$1" | sed -E 's/\.0*([0-9])/.\1/'; }

# Root must first give up its right to write anywhere.
namekeep_as_user() {
  if ((EUID == 0)); then
    setpriv --bounding-set=-dac_override "$BUILT/cli/namekeep" "$@"
  else
    namekeep "$@"
  fi
}

# As `bazel run` starts it, in another folder than the user's.
install_namekeep() (
  export HOME="$PWD/home" BUILD_WORKING_DIRECTORY="$PWD"
  cd "$BUILT" && "$BUILT/cli/install" "$@"
)

# self_contained PREFIX: whether its program works with its own and the system's libraries alone.
self_contained() {
  local program="$1/bin/namekeep" libraries dynamic
  env -i "$program" fix "$BUILT/examples/duplicate_names.onnx" --dry-run 2>&1 | grep -F gate_1 &&
    libraries="$(env -i LD_TRACE_LOADED_OBJECTS=1 "$program")" && [[ "$libraries" == *libc.so* ]] &&
    ! grep '=>' <<<"$libraries" | grep -Ev '=> (/usr)?/lib' | grep -Fv "=> $PWD/$1/" &&
    dynamic="$(readelf --dynamic "$program")" && ! grep 'PATH.*\[/' <<<"$dynamic"
}
