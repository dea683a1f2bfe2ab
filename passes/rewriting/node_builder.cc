#include "namekeep/passes/node_builder.h"

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/types/span.h"

namespace namekeep {

NodeId NodeBuilder::AddNode(std::string_view kind,
                            absl::Span<const ValueId> operands,
                            Attributes attributes, size_t result_count) {
  const std::string whole = absl::StrCat(prefix_, kind);
  const NodeId node =
      anchor_.valid()
          ? module_.InsertNodeBefore(anchor_, whole, operands, result_count)
          : module_.AddNode(graph_, whole, operands, result_count);
  for (auto& [name, value] : attributes) {
    module_.SetAttribute(node, name, std::move(value));
  }
  return node;
}

}  // namespace namekeep
