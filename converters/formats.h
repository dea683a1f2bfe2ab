// The table of formats.

#ifndef NAMEKEEP_CONVERTERS_FORMATS_H_
#define NAMEKEEP_CONVERTERS_FORMATS_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "namekeep/converters/format.h"

namespace namekeep {

// Makes a format of your own one of them. Call it before any other thread uses
// the table. A name can be taken only once.
absl::Status AddFormat(Format format);

// Those that can be read; with `drawings`, also those that are only written.
std::vector<std::string> FormatNames(bool drawings = false);

// Each gives null if there is none. ".pb" means NetDef, though ONNX files use
// it too.
const Format* FormatNamed(std::string_view name);
const Format* FormatOfExtension(const std::string& path);
const Format* FormatOfContent(std::string_view bytes);

// IR text for a module that belongs to no format.
const Format& FormatOf(const Module& module);

// With a null `format`, it goes by the content, then by the extension.
absl::StatusOr<Module> ReadModule(const ModelFile& model, const Format* format,
                                  const FormatOptions& options = {});

// Both refuse a module that the format does not take.
absl::Status CheckTakes(const Format& format, const Module& module);
absl::StatusOr<EncodedModel> EncodeModule(const Module& module,
                                          const Format& format,
                                          const FormatOptions& options = {});

// Whether a file with a model's extension is plainly some other program's, as
// Triton's config.pbtxt and the tensors of ONNX's test data are. Whatever may
// be a model, damaged or not yet downloaded, is not.
bool IsOtherProgramsFile(const std::string& path);

}  // namespace namekeep

#endif  // NAMEKEEP_CONVERTERS_FORMATS_H_
