// Reads and writes ONNX models without loss.
//
// An unedited model is written back byte for byte. After an edit, everything
// that the edit did not touch is still copied from the source, unknown fields
// included. Names and weights stay views of the source.
//
// Node kinds are "onnx::Conv" in the standard domain, else "DOMAIN::Op".

#ifndef NAMEKEEP_CONVERTERS_ONNX_ONNX_H_
#define NAMEKEEP_CONVERTERS_ONNX_ONNX_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "namekeep/converters/format.h"
#include "namekeep/ir/diagnostic.h"
#include "namekeep/ir/module.h"

namespace namekeep {

// Maps the file, which must not be changed in place while the module lives.
// Duplicate, undefined, unsorted and non-UTF-8 names all load. An error names
// the path, the cause and, where there is one, the byte offset.
absl::StatusOr<Module> ReadOnnxFile(const std::string& path);

// The module keeps `bytes`.
absl::StatusOr<Module> ReadOnnx(std::string bytes);

// `bytes` must outlive the module.
absl::StatusOr<Module> ReadOnnxView(std::string_view bytes);

// An empty module that follows ONNX's rules and imports the standard `opset`.
Module NewOnnxModule(int64_t opset);

// Refuses a module that ONNX cannot hold: one with unnamed values or a new
// cycle, one of over 2 GiB, or one whose names would link its nodes differently
// from its edges.
absl::StatusOr<std::string> WriteOnnx(const Module& module);

// As WriteOnnx, to a file, which may be the one that the module was read from.
// On failure the old file is left as it was, and no new one remains.
//
// In another folder than the source's, external data files are copied too. A
// different file in the way is an error. A missing one is a warning, and so is
// a location outside the model's folder, which is never followed.
absl::StatusOr<WriteResult> WriteOnnxFile(const Module& module,
                                          const std::string& path,
                                          const WriteOptions& options = {});

Format OnnxFormat();

}  // namespace namekeep

#endif  // NAMEKEEP_CONVERTERS_ONNX_ONNX_H_
