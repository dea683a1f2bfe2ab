// Spells out a module of shapes.h in the other formats, with its names as they
// are. The library's own writers would tell duplicates apart, or refuse.

#ifndef NAMEKEEP_BENCH_ENCODINGS_H_
#define NAMEKEEP_BENCH_ENCODINGS_H_

#include <string>

#include "absl/status/statusor.h"
#include "namekeep/ir/module.h"

namespace namekeep::bench {

// A region becomes a subgraph with an input for each read of an outer value.
// Nothing is passed to those, so only a model without regions would run.
absl::StatusOr<std::string> EncodeAsTflite(const Module& module);

absl::StatusOr<std::string> EncodeAsNetDef(const Module& module);

absl::StatusOr<std::string> EncodeAsNetDefText(const Module& module);

// A tensor for each value, with data of its own.
absl::StatusOr<std::string> EncodeAsSafetensors(const Module& module);

// With the types and source comments that PyTorch prints for a trace.
absl::StatusOr<std::string> EncodeAsText(const Module& module);

}  // namespace namekeep::bench

#endif  // NAMEKEEP_BENCH_ENCODINGS_H_
