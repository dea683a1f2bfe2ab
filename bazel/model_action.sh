#!/usr/bin/env bash
# The action of the rules in defs.bzl. The first FILE is the model.
#   model_action.sh check PROGRAM COUNT [FILE PLACE]... REPORT [OPTION]...
#   model_action.sh fix PROGRAM COUNT [FILE PLACE]... REPORT OUT MAP [OPTION]...
set -euo pipefail
command="$1" program="$PWD/$2" count="$3" model="$5"
shift 3
[[ "$model" != -* ]] || model="./$model"

# Bazel's inputs are links, which namekeep does not follow to external data. On
# copies it also sees no undeclared file, and names the model as its owner does.
stage="$(mktemp -d)"
trap 'rm -rf "$stage"' EXIT
for ((; count > 0; count--)); do
  install -D --mode=644 -- "$1" "$stage/$2"
  shift 2
done
report="$PWD/$1"
shift

status=0
if [[ "$command" == check ]]; then
  (cd "$stage" && "$program" check "$model" "$@") >"$report" 2>&1 || status=$?
  # A crash is no verdict, and must not be cached as one.
  ((status <= 2)) || { cat "$report" >&2 && exit "$status"; }
  echo "$status" >>"$report"
  exit
fi

out="$PWD/$1" map="$PWD/$2"
shift 2
# Unlike --in-place, -o writes a sound model too, and so finds any data missing.
(cd "$stage" && "$program" fix "$model" -o "$model" --map-out "$model.names.json" "$@") >"$report" 2>&1 || status=$?
if ((status != 0)) || grep -q ': warning: ' "$report"; then cat "$report" >&2; fi
((status == 0)) || exit "$status"
mv "$stage/$model" "$out"
mv "$stage/$model.names.json" "$map"
