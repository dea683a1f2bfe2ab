#!/usr/bin/env bash
# Usage: build.sh [TARGET]...
# Builds the fuzzers, by default all, into $OUT for OSS-Fuzz and ClusterFuzzLite.
set -euo pipefail
: "${CC:?}" "${CXX:?}" "${LIB_FUZZING_ENGINE:?}"
mkdir -p "${OUT:?}"
out="$(realpath "$OUT")"
sanitizer="${SANITIZER:-address}"

# The images run a copy of this script, with the checkout as working directory.
root="$(dirname "$(realpath "${BASH_SOURCE[0]}")")/../.."
[[ ! -e "$root/fuzz/fuzzer.bzl" ]] || cd "$root"
# shellcheck source=bazel/cache.sh
source bazel/cache.sh

# Bazel takes one driver for both languages, so this one chooses between the
# two. Its path changes with them, since Bazel's caches go by the path.
write_driver() {
  local cc cxx folder
  cc="$(command -v "$CC")" && cxx="$(command -v "$CXX")" || return
  folder="$namekeep_cache/driver-$(cksum <<<"$cc $cxx" | cut -d' ' -f1)"
  mkdir -p "$folder"
  cat >"$folder/cc" <<END
#!/bin/sh
case " \$* " in *".c "* | *".S "* | *" -xc "*) exec "$cc" "\$@" ;; esac
exec "$cxx" "\$@"
END
  chmod +x "$folder/cc"
  echo "$folder/cc"
}
if ! driver="$(write_driver)"; then
  echo "build.sh: CC ($CC) and CXX ($CXX) must each name a program." >&2
  exit 2
fi

options=(
  --repo_env=CC="$driver"
  --define=fuzzing_engine="$LIB_FUZZING_ENGINE"
  --platform_suffix="oss-fuzz-$sanitizer"
  --symlink_prefix=/
  --features=-layering_check
  --strip=never
  --copt=-UNDEBUG
  --copt=-U_FORTIFY_SOURCE
  --per_file_copt=^//@-Wno-error # The images' clang is newer than any tested.
  --linkopt=-fsanitize-link-c++-runtime
)
for flag in ${CFLAGS:-}; do options+=(--conlyopt="$flag"); done
for flag in ${CXXFLAGS:-}; do options+=(--cxxopt="$flag" --linkopt="$flag"); done
[[ "${CXXFLAGS:-}" != *-stdlib=libc++* ]] || options+=(--linkopt=-lc++)
# Where ./bazelw uses a prebuilt abseil; see .bazelrc.
if conda_client >/dev/null; then options+=(--config=prebuilt-abseil); fi

targets=("$@")
[[ $# -gt 0 ]] || mapfile -t targets < <(basename -s .cc fuzz/*_fuzzer.cc)
labels=()
for target in "${targets[@]}"; do labels+=("//fuzz:$target" "//fuzz:${target}_test"); done
./bazelw build "${options[@]}" "${labels[@]}"
built="$(./bazelw info "${options[@]}" bazel-bin)"

seeds="$(mktemp -d)"
trap 'rm -rf "$seeds"' EXIT
for target in "${targets[@]}"; do
  install "$built/fuzz/$target" "$out/"
  [[ ! -e "fuzz/$target.dict" ]] || cp "fuzz/$target.dict" "$out/"
  mkdir "$seeds/$target"
  # The leak checker needs ptrace, which a container may forbid.
  ASAN_OPTIONS=detect_leaks=0 LLVM_PROFILE_FILE="$seeds/unused.profraw" \
    "$built/fuzz/${target}_test" "$seeds/$target"
  python3 -m zipfile -c "$out/${target}_seed_corpus.zip" "$seeds/$target"/*
done

# Reports look for each source under the path that the compiler saw.
if [[ "$sanitizer" == coverage ]]; then
  mkdir -p "$out/proc/self/cwd"
  cd "$(./bazelw info "${options[@]}" execution_root)"
  find -L ./*/ "./bazel-out/${built##*/bazel-out/}" -path ./bazel-out/ -prune -o \
    -type f -regex '.*\.\(c\|cc\|h\|hpp\|inc\)' -print0 |
    xargs -0 cp --force --parents --target-directory="$out/proc/self/cwd"
fi
