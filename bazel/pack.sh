#!/usr/bin/env bash
# Usage: pack.sh TARBALL PROGRAM [DOCUMENT PLACE]...
# Packs PROGRAM with the shared libraries that its run path leads to, and each
# DOCUMENT at PLACE under share/doc/namekeep.
set -euo pipefail
export LC_ALL=C
tarball="$1" built="$2"
shift 2
folder="$("$built" --version | tr " " -)"

stage="$(mktemp -d)"
trap 'rm -rf "$stage"' EXIT
root="$stage/$folder"
program="$root/bin/namekeep"
install -D "$built" "$program"

run_path() { readelf --dynamic "$1" | sed -n 's/.*(R\(UN\)\{0,1\}PATH).*: \[\(.*\)\]$/\2/p'; }

# Prints the libraries that lie in a folder of the run path, and not those that
# every system has.
own_libraries() {
  local library place
  ldd "$built" | sed -n 's/^[^/]* => \(\/.*\) (0x[0-9a-f]*)$/\1/p' | while read -r library; do
    place="${library%/*}"
    # Each library on the way to it adds one of these.
    while [[ "$place" == */. ]]; do place="${place%/.}"; done
    case "${library##*/}" in libc.so* | libm.so* | libdl.so* | librt.so* | libpthread.so*) continue ;; esac
    if [[ ":$old_path:" == *":$place:"* ]]; then echo "$library"; fi
  done
}

# Overwrites the run path where it stands, so that no folder of the build
# machine is left in it. The new one is among its entries, so it fits.
set_run_path() {
  local offset
  offset="$(grep --text --byte-offset --only-matching --fixed-strings -- "$old_path" "$program" | sed -n '1s/:.*//p')"
  { printf %s "$1" && head -c "$((${#old_path} - ${#1}))" /dev/zero; } |
    dd of="$program" bs=1 seek="$offset" conv=notrunc status=none
}

old_path="$(run_path "$built")"
mapfile -t libraries < <(own_libraries)
if ((${#libraries[@]} > 0)); then
  install -D --target-directory="$root/lib/namekeep" "${libraries[@]}"
fi
# shellcheck disable=SC2016 # The loader expands it.
set_run_path '$ORIGIN/../lib/namekeep'
if ldd "$program" | grep 'not found' >&2; then
  echo "pack.sh: the packed program would not find the libraries above." >&2
  exit 1
fi

while (($# > 0)); do
  install -D --mode=644 "$1" "$root/share/doc/namekeep/$2"
  shift 2
done

tar --create --directory="$stage" --sort=name --mtime=2000-01-01Z --owner=0 --group=0 \
  --numeric-owner --mode=u=rwX,go=rX "$folder" | gzip --no-name >"$tarball"
