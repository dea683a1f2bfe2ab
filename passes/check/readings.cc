#include "namekeep/passes/check/readings.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <variant>

#include "absl/strings/str_cat.h"
#include "namekeep/dialects/operators.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/locator.h"
#include "namekeep/ir/remedy.h"
#include "namekeep/passes/analysis/constants.h"
#include "namekeep/passes/check/definition_faults.h"

namespace namekeep::internal {
namespace {

bool IsContest(FaultKind kind) {
  return kind <= FaultKind::kConstantRedefinesInput ||
         kind == FaultKind::kShadowsForSibling;
}

UseId FirstRead(const Module& module, ValueId value) {
  UseId first;
  for (const UseId use : module.uses(value)) {
    if (IsRead(module.kind(use))) first = use;  // They come newest first.
  }
  return first;
}

class ReadingJudge {
 public:
  explicit ReadingJudge(const Module& module) : module_(module) {}

  void JudgeAll(std::vector<ContestedName>& all) {
    // Of operands first, so that what is computed from equals counts as equal.
    std::vector<ContestedName*> order;
    order.reserve(all.size());
    for (ContestedName& contested : all) order.push_back(&contested);
    std::sort(order.begin(), order.end(),
              [&](const ContestedName* a, const ContestedName* b) {
                return std::pair(Rank(a->definitions.front()), a) <
                       std::pair(Rank(b->definitions.front()), b);
              });
    for (ContestedName* contested : order) {
      const auto& values = contested->definitions;
      const auto is_node = [&](ValueId value) {
        return module_.producer(value).valid() && !IsConstant(module_, value);
      };
      if (module_.graph(values.back()) != module_.main_graph()) continue;
      const bool has_node = std::any_of(values.begin(), values.end(), is_node);
      runtime_rejects_ |= has_node;
      contested->can_be_overridden =
          !has_node && IsConstant(module_, values.back());
    }
    for (ContestedName* contested : order) {
      contested->reading = Judge(*contested);
    }
  }

 private:
  // Nodes were read, and so numbered, in the file's order.
  size_t Rank(ValueId value) const {
    return module_.producer(value).valid()
               ? size_t{module_.producer(value).index()} + 1
               : 0;
  }

  ValueId Canonical(ValueId value) const {
    const ValueId equal = equals_.GetOrDefault(value);
    return equal.valid() ? equal : value;
  }

  bool AreInterchangeable(ValueId a, ValueId b) {
    if (IsConstant(module_, a) && IsConstant(module_, b)) {
      return data_.Same(a, b);
    }
    const NodeId first = module_.producer(a);
    const NodeId second = module_.producer(b);
    if (!first.valid() || !second.valid() ||
        module_.graph(a) != module_.graph(b)) {
      return false;
    }
    const auto ours = module_.operands(first);
    const auto theirs = module_.operands(second);
    return module_.kind(first) == module_.kind(second) &&
           module_.result_index(a) == module_.result_index(b) &&
           module_.results(first).size() == module_.results(second).size() &&
           module_.regions(first).empty() && module_.regions(second).empty() &&
           std::equal(ours.begin(), ours.end(), theirs.begin(), theirs.end(),
                      [&](ValueId x, ValueId y) {
                        return Canonical(x) == Canonical(y);
                      }) &&
           data_.SameAttributes(first, second) && !HasOverloads();
  }

  // A call's overload is not in the IR, so calls of one kind may then differ.
  bool HasOverloads() {
    if (!has_overloads_.has_value()) {
      const auto roots = module_.root_graphs();
      has_overloads_ =
          std::any_of(roots.begin(), roots.end(), [&](GraphId root) {
            return !module_.function_label(root).second.empty();
          });
    }
    return *has_overloads_;
  }

  // A read that stands before `value` is defined, if there is one.
  UseId EarlyRead(ValueId value) const {
    if (!module_.producer(value).valid()) return {};
    for (const UseId use : module_.uses(value)) {
      if (!IsRead(module_.kind(use))) continue;
      NodeId reader = module_.user(use);
      for (GraphId graph = module_.graph(use);
           graph.valid() && graph != module_.graph(value);
           graph = module_.enclosing_graph(graph)) {
        reader = module_.parent_node(graph);
      }
      if (reader.valid() && !(module_.producer(value) < reader)) return use;
    }
    return {};
  }

  // As far as names tell. A runtime takes no node's name twice.
  bool RuntimeRejectsModel() {
    if (std::exchange(has_seen_nodes_, true) || runtime_rejects_) {
      return runtime_rejects_;
    }
    IdVector<NameId, bool> seen(module_.names().size());
    for (const NodeId node : module_.nodes(module_.main_graph())) {
      const NameId name = module_.name_id(node);
      if (!name.valid() || dialects::IsConstantNode(module_, node)) continue;
      runtime_rejects_ = runtime_rejects_ || seen[name];
      seen[name] = true;
    }
    return runtime_rejects_;
  }

  static Reading Doubt(ContestedName& contested, UseId read,
                       ValueId alternative,
                       Reading reading = Reading::kDoubtful) {
    contested.read = read;
    contested.alternative = alternative;
    return reading;
  }

  Reading Judge(ContestedName& contested) {
    const auto& values = contested.definitions;
    if (std::all_of(values.begin() + 1, values.end(), [&](ValueId value) {
          return AreInterchangeable(values.front(), value);
        })) {
      for (const ValueId value : values) equals_.Grow(value) = values.front();
      return Reading::kAny;
    }
    const auto is_read = [&](ValueId value) {
      return FirstRead(module_, value).valid();
    };
    if (module_.graph(values.front()) != module_.graph(values.back())) {
      return is_read(values.back())
                 ? Doubt(contested, FirstRead(module_, values.back()),
                         values.front())
                 : Reading::kInOrder;
    }
    if (std::none_of(values.begin(), values.end(), is_read)) {
      return Reading::kInOrder;
    }
    return contested.can_be_overridden && !RuntimeRejectsModel()
               ? JudgeBesideRuntime(contested)
               : JudgeByOrder(contested);
  }

  // The runtime gives every read the last constant.
  Reading JudgeBesideRuntime(ContestedName& contested) {
    const auto& values = contested.definitions;
    const ValueId last = values.back();
    ValueId first_read;
    UseId differing;
    bool is_override = true;
    for (const ValueId value : values) {
      const UseId read = FirstRead(module_, value);
      const TensorId data = module_.data(value);
      // An input may be fed, and sparse initializers are loaded last of all.
      if (module_.kind(value) == ValueKind::kInput ||
          (module_.producer(last).valid() && data.valid() &&
           module_.tensor(data).sparse_values.valid())) {
        if (read.valid()) return Doubt(contested, read, last);
        return Doubt(contested, AnyRead(contested), value);
      }
      if (!read.valid()) continue;
      if (!first_read.valid()) first_read = value;
      is_override &= value == first_read || data_.Same(first_read, value);
      if (!differing.valid() && value != last && !data_.Same(value, last)) {
        differing = read;
      }
    }
    if (!differing.valid()) return Reading::kInOrder;
    return Doubt(contested, differing, last,
                 is_override ? Reading::kLast : Reading::kDoubtfulConstants);
  }

  UseId AnyRead(const ContestedName& contested) const {
    for (const ValueId value : contested.definitions) {
      if (const UseId read = FirstRead(module_, value); read.valid()) {
        return read;
      }
    }
    return {};
  }

  Reading JudgeByOrder(ContestedName& contested) const {
    const auto& values = contested.definitions;
    if (const UseId early = EarlyRead(values.front()); early.valid()) {
      return Doubt(contested, early, values[1]);
    }
    if (const std::vector<UseId> outputs = OutputsOf(module_, contested);
        outputs.size() > 1) {
      return Doubt(contested, outputs.front(), values.front(),
                   outputs.size() == values.size() ? Reading::kPairedOutputs
                                                   : Reading::kDoubtful);
    }
    ValueId unread;
    for (const ValueId value : values) {
      const UseId read = FirstRead(module_, value);
      if (read.valid() && unread.valid()) return Doubt(contested, read, unread);
      if (!read.valid() && !unread.valid()) unread = value;
    }
    return unread.valid() ? Doubt(contested, AnyRead(contested), unread)
                          : Reading::kInOrder;
  }

  const Module& module_;
  DataComparer data_{module_};
  IdVector<ValueId, ValueId> equals_;
  std::optional<bool> has_overloads_;
  bool runtime_rejects_ = false;
  bool has_seen_nodes_ = false;
};

}  // namespace

std::vector<UseId> OutputsOf(const Module& module,
                             const ContestedName& contested) {
  const ValueId last = contested.definitions.back();
  std::vector<UseId> outputs;
  // Pinned outputs cannot get two names, and a subgraph's do not pair with an
  // outer definition that it shadows.
  if (module.is_pinned(last) ||
      module.graph(contested.definitions.front()) != module.graph(last)) {
    return outputs;
  }
  for (const UseId use : module.uses(last)) {
    if (module.kind(use) == UseKind::kOutput &&
        module.graph(use) == module.graph(last)) {
      outputs.push_back(use);
    }
  }
  std::sort(outputs.begin(), outputs.end());
  return outputs;
}

std::vector<ContestedName> FindContestedNames(const Module& module,
                                              Findings& findings) {
  std::vector<ContestedName> all;
  const Source* source = module.source();
  if (source == nullptr) return all;
  IdVector<NameId, uint32_t> newest;  // By the name in the file, from 1.
  std::vector<std::pair<Fault*, uint32_t>> owners;
  for (Fault& fault : findings.faults) {
    if (!IsContest(fault.kind) || !fault.repairable) continue;
    const auto value = std::get<ValueId>(fault.subject);
    const auto earlier = std::get<ValueId>(fault.other);
    const NameId name = source->LinkingName(value);
    if (!name.valid() || name != source->LinkingName(earlier)) continue;
    uint32_t& number = newest.Grow(name);
    if (number == 0 || fault.kind == FaultKind::kShadowsForSibling ||
        module.graph(all[number - 1].definitions.front()) !=
            module.graph(value)) {
      all.emplace_back().definitions.push_back(earlier);
      number = static_cast<uint32_t>(all.size());
    }
    all[number - 1].definitions.push_back(value);
    owners.emplace_back(&fault, number - 1);
  }
  ReadingJudge(module).JudgeAll(all);
  for (const auto& [fault, index] : owners) {
    fault->reading = all[index].reading;
    fault->repairable = !IsDoubtful(fault->reading);
  }
  return all;
}

absl::Status RefuseToGuess(const Module& module,
                           const ContestedName& contested) {
  Locator locator(module);
  const bool is_runtimes = contested.reading == Reading::kDoubtfulConstants;
  return FailedPrecondition(
      "value ", Quote(module.name(contested.definitions.back())), " has ",
      contested.definitions.size(),
      " definitions, and the file does not say which a read means",
      "\n  read:   ", locator.Describe(contested.read),
      "\n  either: ", locator.Describe(module.value(contested.read)),
      ", by the file's order; ", Cite(Action::kFix, "bind-in-order"),
      " chooses this", "\n  or:     ", locator.Describe(contested.alternative),
      is_runtimes
          ? ", as in onnxruntime; " + Cite(Action::kFix, "last-constant-wins") +
                " chooses this"
          : "; if so, the tool that wrote the file must give the two "
            "different names");
}

absl::Status RequireEvidentEdges(
    const Module& module, absl::FunctionRef<bool(ValueId, ValueId)> parts) {
  if (!module.rules().names_required) {
    return absl::OkStatus();
  }
  Findings findings;
  FindDefinitionFaultsOfValues(module, findings);
  for (const ContestedName& contested : FindContestedNames(module, findings)) {
    const auto& values = contested.definitions;
    if (!contested.read.valid() ||
        std::none_of(values.begin() + 1, values.end(), [&](ValueId value) {
          return parts(values.front(), value);
        })) {
      continue;
    }
    if (IsDoubtful(contested.reading)) return RefuseToGuess(module, contested);
    return FailedPrecondition(
        "value ", Quote(module.name(values.back())), " has ", values.size(),
        " definitions, of which ", Locator(module).Describe(contested.read),
        " does not mean the latest; run ", Cite(Action::kFix), " first");
  }
  return absl::OkStatus();
}

absl::Status RequireEvidentEdges(const Module& module) {
  return RequireEvidentEdges(
      module, [](ValueId /*first*/, ValueId /*other*/) { return true; });
}

}  // namespace namekeep::internal
