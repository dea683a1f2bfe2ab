#include "namekeep/converters/tflite/read/flex_calls.h"

#include <cstddef>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"
#include "namekeep/support/wire/field.h"

namespace namekeep::tflite_format {
namespace {

// A name's length and start, so that a look-up takes a bounded time.
using NameKey = std::pair<size_t, std::string_view>;

NameKey KeyOf(std::string_view name) {
  constexpr size_t kComparedBytes = 128;
  return {name.size(), name.substr(0, kComparedBytes)};
}

}  // namespace

// The options wrap TensorFlow's NodeDef, in which a function's name is the
// first field of a message. To take any such field for one pins too much at
// worst.
void PinFlexFunctions(Module& module) {
  constexpr char kFirstField = wire::Tag(1, wire::kBytes);
  if (module.root_graphs().size() < 2) return;
  absl::flat_hash_map<NameKey, std::vector<GraphId>> unpinned;
  for (const GraphId graph : module.root_graphs()) {
    if (module.name_id(graph).valid()) {
      unpinned[KeyOf(module.name(graph))].push_back(graph);
    }
  }
  for (const NodeId node : module.node_ids()) {
    if (!absl::StartsWith(module.op(node), "CUSTOM:Flex")) continue;
    const auto* options = std::get_if<OpaqueAttribute>(
        module.FindAttribute(node, "custom_options"));
    const std::string_view bytes = options != nullptr ? options->bytes : "";
    for (size_t at = bytes.find(kFirstField); at != std::string_view::npos;
         at = bytes.find(kFirstField, at + 1)) {
      wire::Field field;
      if (wire::ParseField(bytes.substr(at), field) !=
          wire::ParseError::kNone) {
        continue;
      }
      const auto found = unpinned.find(KeyOf(field.payload));
      if (found == unpinned.end()) continue;
      for (const GraphId graph : found->second) {
        module.Pin(graph);
      }
      unpinned.erase(found);
    }
  }
}

}  // namespace namekeep::tflite_format
