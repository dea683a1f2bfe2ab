#include "namekeep/lowering/nodes/node_maker.h"

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/types/span.h"

namespace namekeep::lowering {

NodeId NodeMaker::AddNode(std::string_view op,
                          absl::Span<const ValueId> operands,
                          Attributes attributes, size_t result_count) {
  const std::string kind = absl::StrCat(dialect_, op);
  const NodeId node =
      anchor_.valid()
          ? module_.InsertNodeBefore(anchor_, kind, operands, result_count)
          : module_.AddNode(graph_, kind, operands, result_count);
  for (auto& [name, value] : attributes) {
    module_.SetAttribute(node, name, std::move(value));
  }
  return node;
}

bool IsUnnamedResultOf(const Module& module, ValueId value,
                       std::string_view kind) {
  return value.valid() && !module.name_id(value).valid() &&
         module.producer(value).valid() &&
         module.kind(module.producer(value)) == kind;
}

}  // namespace namekeep::lowering
