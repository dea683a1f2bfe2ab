// Draws a module for Graphviz.

#ifndef NAMEKEEP_CONVERTERS_DOT_DOT_H_
#define NAMEKEEP_CONVERTERS_DOT_DOT_H_

#include <cstddef>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "namekeep/converters/format.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/name_map.h"

namespace namekeep {

struct DotOptions : WriteOptions {
  // These are drawn in red.
  std::vector<Holder> highlighted;
  // If not empty, only what lies within `depth` nodes of the values and nodes
  // of that name is drawn.
  std::string around;
  size_t depth = 2;
};

// Nodes are boxes, results label their edges, and subgraphs are clusters. Names
// stay text, whatever they hold. Fails if nothing has the name `around`.
absl::StatusOr<std::string> PrintDot(const Module& module,
                                     const DotOptions& options = {});

// On failure the old file is left as it was, and no new one remains.
absl::StatusOr<WriteResult> WriteDotFile(const Module& module,
                                         const std::string& path,
                                         const DotOptions& options = {});

// It looks for DotOptions in FormatOptions.
Format DotFormat();

}  // namespace namekeep

#endif  // NAMEKEEP_CONVERTERS_DOT_DOT_H_
