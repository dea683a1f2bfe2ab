#include <string>

#include "absl/strings/strip.h"
#include "namekeep/passes/autoname.h"
#include "namekeep/passes/autoname/class_paths.h"
#include "namekeep/passes/autoname/export_notes.h"
#include "namekeep/passes/autoname/node_folders.h"

namespace namekeep {

IdVector<NodeId, std::string> ModulePathsOf(const Module& module) {
  const internal::ExportNotes notes(module);
  IdVector<NodeId, std::string> paths(module.node_ids().size());
  for (const NodeId node : module.node_ids()) {
    if (module.is_erased(node)) continue;
    const auto results = module.results(node);
    std::string& path = paths[node] = notes.PathOfResult(node);
    if (path.empty() && !results.empty() && results[0].valid()) {
      path = internal::ModulePathIn(module.name(results[0])).value_or("");
    }
    if (path.empty()) {
      path = absl::StripSuffix(
          internal::ModulePath(internal::FolderOf(module.name(node))), ".");
    }
  }
  return paths;
}

}  // namespace namekeep
