# shellcheck shell=bash
# Stands in for the images, on a machine with clang.

# build_as_oss_fuzz SANITIZER OUT [TARGET]...
build_as_oss_fuzz() {
  local flags="-O1 -fno-omit-frame-pointer -gline-tables-only -DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION"
  case "$1" in
    address) flags+=" -fsanitize=address,fuzzer-no-link -fsanitize-address-use-after-scope" ;;
    undefined) flags+=" -fsanitize=undefined,fuzzer-no-link -fno-sanitize-recover=undefined" ;;
    coverage) flags+=" -fprofile-instr-generate -fcoverage-mapping" ;;
    *)
      echo "unknown sanitizer \"$1\": give address, undefined or coverage" >&2
      return 2
      ;;
  esac
  SANITIZER="$1" OUT="$2" CC=clang CXX=clang++ CFLAGS="$flags" CXXFLAGS="$flags" \
    LIB_FUZZING_ENGINE=-fsanitize=fuzzer fuzz/oss-fuzz/build.sh "${@:3}"
}
