#include "namekeep/lowering/from_tflite/tfl_support.h"

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "absl/types/span.h"
#include "namekeep/ir/entities.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/types.h"
#include "namekeep/ir/walk.h"
#include "namekeep/lowering/from_tflite/tfl_operators.h"
#include "namekeep/support/text/plural.h"

namespace namekeep::lowering {
namespace {

constexpr size_t kListedTensors = 5;

// Empty for a tensor that is supported.
std::string WhatIsUnsupported(const Module& module, ValueId value) {
  if (module.kind(value) == ValueKind::kVariable) return "variable";
  if (const auto tied = module.tied_values(value);
      !tied.empty() && tied.front() == value) {
    return "twice-written tensor";
  }
  if (!module.type(value).valid()) return "";
  const Type& type = module.type_info(module.type(value));
  if (type.kind != TypeKind::kTensor) return "resource or variant tensor";
  const std::string_view name = ElementTypeName(type.element);
  // The IR holds no scales, but narrow numbers have no other use in TFLite.
  const int bits = ElementBits(type.element);
  if (absl::StrContains(name, "int")
          ? bits <= 16
          : absl::StartsWith(name, "float") && bits <= 8) {
    return absl::StrCat("quantised (", name, ") tensor");
  }
  return "";
}

}  // namespace

absl::Status CheckTflIsSupported(const Module& module) {
  std::map<std::string_view, size_t> operators;
  std::map<std::string, std::vector<ValueId>> tensors;
  for (const GraphId graph : module.root_graphs()) {
    for (const NodeId node : module.nodes(graph)) {
      if (FindTflLowering(module.kind(node)) == nullptr) {
        ++operators[module.kind(node)];
      }
    }
    ForEachDefinition(module, graph, [&](ValueId value) {
      if (module.kind(value) == ValueKind::kScratch &&
          module.uses(value).empty()) {
        return;
      }
      if (std::string what = WhatIsUnsupported(module, value); !what.empty()) {
        tensors[std::move(what)].push_back(value);
      }
    });
  }
  std::vector<std::string> parts;
  if (module.output_uses(module.main_graph()).empty()) {
    parts.emplace_back(
        "a graph without outputs, which onnxruntime cannot load");
  }
  if (!operators.empty()) {
    parts.push_back(absl::StrCat(
        operators.size() == 1 ? "the operator " : "the operators ",
        absl::StrJoin(operators, ", ", [](std::string* out, const auto& entry) {
          absl::StrAppend(out, Escape(absl::StripPrefix(entry.first, "tfl::")));
          if (entry.second > 1) {
            absl::StrAppend(out, " (", entry.second, " times)");
          }
        })));
  }
  for (const auto& [what, values] : tensors) {
    parts.push_back(absl::StrCat(
        internal::Plural(values.size(), what), ": ",
        absl::StrJoin(absl::MakeConstSpan(values).subspan(0, kListedTensors),
                      ", ",
                      [&](std::string* out, ValueId value) {
                        *out += Quote(module.name(value));
                      }),
        values.size() > kListedTensors ? ", ..." : ""));
  }
  return parts.empty() ? absl::OkStatus()
                       : absl::UnimplementedError("not supported: " +
                                                  absl::StrJoin(parts, "; "));
}

}  // namespace namekeep::lowering
