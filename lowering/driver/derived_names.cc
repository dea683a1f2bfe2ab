#include "namekeep/lowering/driver/derived_names.h"

#include <cstddef>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "namekeep/ir/name_allocator.h"
#include "namekeep/ir/walk.h"
#include "namekeep/lowering/driver/conversion.h"
#include "namekeep/support/text/utf8.h"

namespace namekeep::lowering {
namespace {

constexpr size_t kMaxStemBytes = 1024;

// For each unnamed value, the name of the first named one that it leads to.
IdVector<ValueId, NameId> StemsOf(const Module& module, GraphId root) {
  IdVector<ValueId, NameId> stems;
  for (const NodeId node : NodesBackwards(module, root)) {
    NameId stem;
    for (const ValueId result : module.results(node)) {
      if (stem.valid() || !result.valid()) continue;
      stem = module.name_id(result).valid() ? module.name_id(result)
                                            : stems.GetOrDefault(result);
    }
    if (!stem.valid()) continue;
    const auto lead = [&](absl::Span<const ValueId> values) {
      for (const ValueId value : values) {
        if (value.valid()) stems.Grow(value) = stem;
      }
    };
    lead(module.results(node));
    lead(module.operands(node));
    for (const GraphId region : module.regions(node)) {
      lead(module.inputs(region));
      lead(module.outputs(region));
    }
  }
  return stems;
}

}  // namespace

NameAllocator FreeValueNames(Module& module) {
  NameAllocator allocator(module.names());
  for (const ValueId value : module.value_ids()) {
    if (!module.is_erased(value)) allocator.Reserve(module.name_id(value));
  }
  return allocator;
}

void NameIntermediates(Module& module, absl::FunctionRef<bool(ValueId)> is_due,
                       std::string_view fallback) {
  NameAllocator allocator = FreeValueNames(module);
  for (const GraphId root : module.root_graphs()) {
    const IdVector<ValueId, NameId> stems = StemsOf(module, root);
    const auto name = [&](absl::Span<const ValueId> values,
                          std::string_view role) {
      for (const ValueId value : values) {
        if (!value.valid() || module.name_id(value).valid() || !is_due(value)) {
          continue;
        }
        const NameId known = stems.GetOrDefault(value);
        const std::string_view stem =
            known.valid() ? module.names().text(known) : fallback;
        if (stem.empty()) continue;
        module.SetName(
            value,
            allocator.Allocate(module.names().Intern(absl::StrCat(
                internal::TruncateUtf8(stem, kMaxStemBytes), "/", role))));
      }
    };
    for (const WalkStep& step : Walk(module, root)) {
      if (step.event == WalkStep::kEnterGraph) {
        name(module.inputs(step.graph), "input");
      }
      if (step.event == WalkStep::kEnterNode) {
        name(module.results(step.node), module.op(step.node));
      }
    }
  }
}

}  // namespace namekeep::lowering
