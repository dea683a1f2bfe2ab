#include "namekeep/converters/onnx/read/function_types.h"

#include <cstddef>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "namekeep/converters/onnx/rules.h"
#include "namekeep/ir/walk.h"

namespace namekeep::onnx_format {

std::string QualifiedName(const Module& module, ValueId value) {
  const std::string_view kind =
      module.function_label(module.graph(value)).first;
  const size_t end_of_dialect = kind.find("::");
  return absl::StrCat(DomainOf(kind.substr(0, end_of_dialect)),
                      kind.substr(end_of_dialect), "/", module.name(value));
}

absl::flat_hash_map<std::string, ValueId> ValuesByQualifiedName(
    const Module& module) {
  // Each value repeats it, so a longer one could fill the memory.
  constexpr size_t kMaxLabelBytes = 1024;
  absl::flat_hash_map<std::string, ValueId> values;
  for (const GraphId root : module.root_graphs()) {
    if (module.role(root) != GraphRole::kFunction ||
        module.label(root).size() > kMaxLabelBytes) {
      continue;
    }
    ForEachDefinition(module, root, [&](ValueId value) {
      if (module.name_id(value).valid()) {
        values[QualifiedName(module, value)] = value;
      }
    });
  }
  return values;
}

}  // namespace namekeep::onnx_format
