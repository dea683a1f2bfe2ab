// Reads TFLite and Circle models, and patches new names into them.
//
// An unedited model is written back byte for byte, and an edited one differs in
// its names alone. Names and weights stay views of the source.
//
// Subgraph N is root_graphs()[N]. Node kinds are "tfl::CONV_2D",
// "tfl::CUSTOM:NAME", or "tfl::BUILTIN_N" for an operator that is not known.
// Options are attributes; control flow gives its subgraphs by their numbers.

#ifndef NAMEKEEP_CONVERTERS_TFLITE_TFLITE_H_
#define NAMEKEEP_CONVERTERS_TFLITE_TFLITE_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "namekeep/converters/format.h"
#include "namekeep/ir/module.h"

namespace namekeep {

// Maps the file, which must not be changed in place while the module lives.
// Absent, empty and duplicate names all load. An error names the path, the
// cause and the place.
absl::StatusOr<Module> ReadTfliteFile(const std::string& path);

// The module keeps `bytes`.
absl::StatusOr<Module> ReadTflite(std::string bytes);

// `bytes` must outlive the module. They are copied unless 8-byte aligned.
absl::StatusOr<Module> ReadTfliteView(std::string_view bytes);

// Gives TFLite or Circle, as was read. Refuses a module that came from
// elsewhere, one in which more than the names of values, graphs and signatures
// was edited, and a patch that might change anything else.
absl::StatusOr<std::string> WriteTflite(const Module& module);

// As WriteTflite, to a file, which may be the one that the module was read
// from. On failure the old file is left as it was, and no new one remains.
// Weights in other files are copied as by WriteOnnxFile.
absl::StatusOr<WriteResult> WriteTfliteFile(const Module& module,
                                            const std::string& path,
                                            const WriteOptions& options = {});

// What the two formats below look for in FormatOptions.
struct TfliteOptions {
  // The keys of metadata that namekeep does not know, and that stays true when
  // the model's structure is edited.
  std::vector<std::string> trusted_metadata;
};

Format TfliteFormat();
Format CircleFormat();

}  // namespace namekeep

#endif  // NAMEKEEP_CONVERTERS_TFLITE_TFLITE_H_
