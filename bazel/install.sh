#!/usr/bin/env bash
# Unpacks the tarball into a prefix. The `installer` rule fills in its path.
set -euo pipefail

usage="Usage: ./bazelw run //cli:install -- --prefix DIR

Installs DIR/bin/namekeep, DIR/lib/namekeep and DIR/share/doc/namekeep.
Example: --prefix ~/.local"

refuse() {
  echo "install: $1" >&2
  exit 2
}

prefix=""
while (($# > 0)); do
  case "$1" in
    --prefix=*) prefix="${1#*=}" ;;
    --prefix)
      prefix="${2:-}"
      (($# == 1)) || shift
      ;;
    -h | --help) echo "$usage" && exit ;;
    *) refuse "unknown argument \"$1\""$'\n'"$usage" ;;
  esac
  shift
done
[[ -n "$prefix" && "$prefix" != --* ]] || refuse "--prefix needs a folder"$'\n'"$usage"

# No shell expands the tilde in --prefix=~/.local, and `bazel run` has left the
# folder in which the command was typed.
case "$prefix" in
  /*) ;;
  \~ | \~/*) prefix="$HOME${prefix#\~}" ;;
  *) prefix="${NAMEKEEP_WORKING_DIRECTORY:-${BUILD_WORKING_DIRECTORY:-$PWD}}/$prefix" ;;
esac

runfiles="$0.runfiles"
[[ -d "$runfiles" ]] || runfiles="${RUNFILES_DIR:-..}"

# A clone of the repository has the same name as what is replaced.
for part in bin/namekeep lib/namekeep share/doc/namekeep; do
  [[ -d "$prefix/$part" ]] || continue
  case "$part" in
    bin/*) ours=(-false) ;;
    lib/*) ours=(-name '*.so*') ;;
    *) ours=(-name LICENSE -o -name '*.md' -o -name docs -o -name third-party) ;;
  esac
  stranger="$(find -H "$prefix/$part" -mindepth 1 -maxdepth 1 ! \( "${ours[@]}" \) -print -quit)"
  [[ -z "$stranger" ]] || refuse "\"$stranger\" is no part of an earlier install; move it, or choose another prefix"
done

# Unpacking comes first, so that a full disk leaves an earlier install whole.
umask 022
if ! mkdir -p "$prefix" || ! stage="$(mktemp -d "$prefix/.namekeep.XXXXXX")"; then
  refuse "cannot write to \"$prefix\"; choose a folder of your own, such as ~/.local"
fi
trap 'rm -rf "$stage"' EXIT
tar --extract --gzip --no-same-owner --strip-components=1 --directory="$stage" <"$runfiles/@TARBALL@" ||
  refuse "cannot unpack into \"$prefix\""

parts=(lib/namekeep share/doc/namekeep bin/namekeep)
for part in "${parts[@]}"; do
  parent="$prefix/${part%/*}"
  [[ -e "$stage/$part" ]] || continue
  if ! mkdir -p "$parent" || [[ ! -w "$parent" ]]; then refuse "cannot write to \"$parent\""; fi
done
for part in "${parts[@]}"; do
  rm -rf "${prefix:?}/$part"
  [[ ! -e "$stage/$part" ]] || mv "$stage/$part" "$prefix/$part"
done

version="$("$prefix/bin/namekeep" --version)" || refuse "\"$prefix/bin/namekeep\" does not run"
echo "Installed $version as $prefix/bin/namekeep"
[[ ":$PATH:" == *":${prefix%/}/bin:"* ]] || echo "Add $prefix/bin to PATH to call it by name."
