#include "namekeep/ir/names/digests.h"

#include <string_view>
#include <utility>

#include "absl/types/span.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/name_map.h"
#include "namekeep/ir/names/holders.h"

namespace namekeep::internal {
namespace {

// FNV-1a, taking a whole number at each step.
struct Digest {
  void Add(uint64_t number) { state = (state ^ number) * 0x100000001B3; }

  uint64_t state = 0xCBF29CE484222325;
};

}  // namespace

uint64_t WiringDigest(const Module& module) {
  IdVector<ValueId, uint32_t> numbers(module.value_ids().size());
  uint32_t count = 0;
  ForEachHolder(module, HolderKind::kValue,
                [&](Holder holder, GraphId /*graph*/) {
                  numbers[holder.value()] = ++count;
                });
  Digest digest;
  const auto add_values = [&](absl::Span<const ValueId> values) {
    digest.Add(values.size());
    for (const ValueId value : values) digest.Add(numbers.GetOrDefault(value));
  };
  ForEachHolder(module, HolderKind::kGraph,
                [&](Holder /*holder*/, GraphId graph) {
                  add_values(module.inputs(graph));
                  add_values(module.outputs(graph));
                  for (const NodeId node : module.nodes(graph)) {
                    add_values(module.operands(node));
                    add_values(module.results(node));
                  }
                });
  return digest.state;
}

uint64_t OrderDigest(const Module& module) {
  Digest digest;
  for (const HolderKind kind : {HolderKind::kValue, HolderKind::kNode}) {
    ForEachHolder(module, kind, [&](Holder holder, GraphId /*graph*/) {
      digest.Add(holder.index());
    });
  }
  for (const GraphId root : module.root_graphs()) {
    for (const UseId use : module.output_uses(root)) digest.Add(use.index());
  }
  return digest.state;
}

uint64_t NamesDigest(const NameTable& names, const Roster& roster,
                     absl::Span<const std::string_view> further_values) {
  Digest digest;
  const auto add = [&](std::string_view name) {
    digest.Add(name.size());
    for (const char byte : name) digest.Add(static_cast<unsigned char>(byte));
  };
  for (const HolderKind kind :
       {HolderKind::kValue, HolderKind::kNode, HolderKind::kGraph}) {
    roster(kind, [&](Holder /*holder*/, GraphId /*graph*/, NameId name) {
      add(names.text(name));
    });
    for (const std::string_view name : std::exchange(further_values, {})) {
      add(name);
    }
  }
  return digest.state;
}

uint64_t BytesDigest(std::string_view bytes) {
  Digest digest;
  for (const char byte : bytes) digest.Add(static_cast<unsigned char>(byte));
  return digest.state;
}

}  // namespace namekeep::internal
