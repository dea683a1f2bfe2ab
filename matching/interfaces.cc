#include "namekeep/matching/interfaces.h"

#include <algorithm>
#include <map>
#include <string_view>
#include <tuple>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/remedy.h"
#include "namekeep/ir/type_text.h"
#include "namekeep/matching/matcher/interface_pairs.h"
#include "namekeep/matching/matcher/pairing.h"
#include "namekeep/support/status_macros.h"

namespace namekeep {
namespace {

using matching::End;

// An input or an output, of a graph or of a signature.
struct Slot {
  Holder holder;
  std::string_view name;
  ValueId value;
};

class InterfaceDiffer {
 public:
  InterfaceDiffer(const Module& first, const Module& second)
      : a_(first), b_(second) {}

  ModuleDiff Run() && {
    CompareGraphs(a_.main_graph(), b_.main_graph());
    const Signatures ours = SignaturesOf(a_);
    const Signatures theirs = SignaturesOf(b_);
    for (const auto& [key, other] :
         Pair(ours.keys, theirs.keys, /*by_place=*/true)) {
      const SignatureId x = ours.keys[key].holder.signature();
      const SignatureId y = theirs.keys[other].holder.signature();
      CompareGraphs(a_.graph(x), b_.graph(y));
      for (const auto role : {SignatureRole::kInput, SignatureRole::kOutput}) {
        CompareSignatures(ours.ends.at({x, role}), theirs.ends.at({y, role}));
      }
    }
    diff_.verdict =
        diff_.changed.size() + diff_.removed.size() + diff_.added.size() > 0
            ? DiffVerdict::kDifferent
        : diff_.renamed.empty() ? DiffVerdict::kIdentical
                                : DiffVerdict::kNamesOnly;
    return std::move(diff_);
  }

 private:
  struct Signatures {
    std::vector<Slot> keys;
    std::map<std::pair<SignatureId, SignatureRole>, std::vector<Slot>> ends;
  };

  static Signatures SignaturesOf(const Module& module) {
    Signatures all;
    for (const SignatureId id : module.signatures()) {
      const Slot slot = {Holder(id), module.name(id), module.value(id)};
      if (module.role(id) != SignatureRole::kKey) {
        all.ends[{module.key(id), module.role(id)}].push_back(slot);
        continue;
      }
      all.keys.push_back(slot);
      all.ends[{id, SignatureRole::kInput}] =
          all.ends[{id, SignatureRole::kOutput}] = {};
    }
    return all;
  }

  static std::vector<Slot> SlotsOf(const Module& module,
                                   absl::Span<const ValueId> values) {
    std::vector<Slot> slots;
    for (const ValueId value : values) {
      if (value.valid()) {
        slots.push_back({Holder(value), module.name(value), value});
      }
    }
    return slots;
  }

  // By name, and the rest by place or else by value. Notes all that are left.
  std::vector<std::pair<size_t, size_t>> Pair(const std::vector<Slot>& ours,
                                              const std::vector<Slot>& theirs,
                                              bool by_place) {
    absl::flat_hash_map<std::string_view, std::vector<size_t>> by_name;
    absl::flat_hash_map<ValueId, size_t> by_value;
    for (size_t j = theirs.size(); j-- > 0;) {
      by_name[theirs[j].name].push_back(j);
      by_value[theirs[j].value] = j;
    }
    std::vector<size_t> partners(ours.size(), SIZE_MAX);
    std::vector<bool> is_taken(theirs.size());
    for (size_t i = 0; i < ours.size(); ++i) {
      std::vector<size_t>& free = by_name[ours[i].name];
      if (free.empty()) continue;
      is_taken[partners[i] = free.back()] = true;
      free.pop_back();
    }
    std::vector<std::pair<size_t, size_t>> pairs;
    for (size_t i = 0; i < ours.size(); ++i) {
      const auto same = by_value.find(values_.second(ours[i].value));
      const size_t j = by_place                 ? i
                       : same != by_value.end() ? same->second
                                                : SIZE_MAX;
      if (partners[i] == SIZE_MAX && j < theirs.size() && !is_taken[j]) {
        is_taken[partners[i] = j] = true;
        diff_.renamed.push_back({ours[i].holder, theirs[j].holder});
      }
      if (partners[i] == SIZE_MAX) {
        diff_.removed.push_back(ours[i].holder);
      } else {
        pairs.emplace_back(i, partners[i]);
      }
    }
    for (size_t j = 0; j < theirs.size(); ++j) {
      if (!is_taken[j]) diff_.added.push_back(theirs[j].holder);
    }
    return pairs;
  }

  void Note(const Slot& ours, const Slot& theirs, std::string what) {
    diff_.changed.push_back({{ours.holder, theirs.holder}, std::move(what)});
  }

  void CompareGraphs(GraphId ours, GraphId theirs) {
    if (!compared_.emplace(ours, theirs).second) return;
    CompareEnds("input", SlotsOf(a_, a_.inputs(ours)),
                SlotsOf(b_, b_.inputs(theirs)));
    CompareEnds("output", SlotsOf(a_, a_.outputs(ours)),
                SlotsOf(b_, b_.outputs(theirs)));
  }

  void CompareEnds(std::string_view noun, const std::vector<Slot>& ours,
                   const std::vector<Slot>& theirs) {
    for (const auto& [i, j] : Pair(ours, theirs, /*by_place=*/true)) {
      values_.Add(ours[i].value, theirs[j].value);
      if (i != j) {
        Note(ours[i], theirs[j],
             absl::StrCat(noun, " ", i, " is now ", noun, " ", j));
      }
      CompareTypes(ours[i], theirs[j]);
    }
  }

  void CompareSignatures(const std::vector<Slot>& ours,
                         const std::vector<Slot>& theirs) {
    for (const auto& [i, j] : Pair(ours, theirs, /*by_place=*/false)) {
      const ValueId partner = values_.second(ours[i].value);
      if (partner == theirs[j].value) continue;
      if (partner.valid()) {
        Note(ours[i], theirs[j],
             "it now stands for " + Quote(b_.name(theirs[j].value)));
      }
      CompareTypes(ours[i], theirs[j]);
    }
  }

  // Symbols may be renamed one to one.
  bool ShapesAgree(TypeId ours, TypeId theirs) {
    if (!ours.valid() || !theirs.valid()) return ours.valid() == theirs.valid();
    const auto& x = a_.type_info(ours).shape;
    const auto& y = b_.type_info(theirs).shape;
    if (!x.has_value() || !y.has_value()) return x.has_value() == y.has_value();
    return std::equal(
        x->begin(), x->end(), y->begin(), y->end(),
        [&](const Dim& p, const Dim& q) {
          if (dims_.Add(p.symbol, q.symbol) &&
              a_.name(p.symbol) != b_.name(q.symbol)) {
            diff_.renamed.push_back({Holder(p.symbol), Holder(q.symbol)});
          }
          return p.size == q.size && (dims_.ArePartners(p.symbol, q.symbol) ||
                                      (p.symbol.valid() && q.symbol.valid() &&
                                       a_.name(p.symbol) == b_.name(q.symbol)));
        });
  }

  void CompareTypes(const Slot& ours, const Slot& theirs) {
    const TypeId x = a_.type(ours.value);
    const TypeId y = b_.type(theirs.value);
    const auto grid = [](const Module& module, TypeId type) {
      const Quantization given =
          type.valid()
              ? module.type_info(type).quantization.value_or(Quantization())
              : Quantization();
      return std::tuple(std::string(given.scale_bytes()), given.zero_points,
                        given.axis);
    };
    const auto text = [](const Module& module, TypeId type) {
      const std::string quantization = QuantizationText(module, type);
      return absl::StrCat(TypeText(module, type), ShapeText(module, type),
                          quantization.empty() ? "" : " ", quantization);
    };
    if (TypeText(a_, x) != TypeText(b_, y) || !ShapesAgree(x, y) ||
        grid(a_, x) != grid(b_, y)) {
      Note(ours, theirs, absl::StrCat(text(a_, x), " is now ", text(b_, y)));
    }
    if (const bool has_default = b_.data(theirs.value).valid();
        a_.kind(ours.value) == ValueKind::kInput &&
        a_.data(ours.value).valid() != has_default) {
      Note(ours, theirs,
           has_default ? "it now has a default" : "it has lost its default");
    }
  }

  const Module& a_;
  const Module& b_;
  ModuleDiff diff_;
  matching::Pairs<ValueId> values_;
  matching::Pairs<DimId> dims_;
  absl::flat_hash_set<std::pair<GraphId, GraphId>> compared_;
};

// By their own names, or by their signatures'. A name that two have gives none.
absl::flat_hash_map<std::string_view, ValueId> EndsByName(const Module& module,
                                                          End end,
                                                          bool in_signature) {
  absl::flat_hash_map<std::string_view, ValueId> ends;
  const auto add = [&](std::string_view name, ValueId value) {
    ValueId& holder = ends.try_emplace(name, value).first->second;
    if (holder != value || name.empty()) holder = ValueId();
  };
  if (!in_signature) {
    for (const ValueId value : EndsOf(module, end)) {
      add(module.name(value), value);
    }
    return ends;
  }
  const auto role =
      end == End::kInput ? SignatureRole::kInput : SignatureRole::kOutput;
  for (const SignatureId id : module.signatures()) {
    if (module.role(id) == role && module.graph(id) == module.main_graph()) {
      add(module.name(id), module.value(id));
    }
  }
  return ends;
}

absl::StatusOr<std::vector<std::string>> EndsInOrder(const Module& module,
                                                     const Module& reference,
                                                     End end) {
  matching::Pairs<ValueId> pairs;
  for (const auto& [of_ours, of_theirs] :
       {std::pair(true, true), {true, false}, {false, true}, {false, false}}) {
    const auto ours = EndsByName(module, end, of_ours);
    const auto unordered = EndsByName(reference, end, of_theirs);
    for (const auto& [name, theirs] : std::map<std::string_view, ValueId>(
             unordered.begin(), unordered.end())) {
      if (const auto found = ours.find(name); found != ours.end()) {
        pairs.Add(found->second, theirs);
      }
    }
  }
  const auto standing = [&](ValueId ours, ValueId theirs) {
    return pairs.AreFree(ours, theirs) ? matching::Standing::kFree
                                       : matching::Standing::kTaken;
  };
  for (const auto& [ours, theirs] :
       PairEnds(module, reference, end, matching::Certainty::kAcrossFormats,
                standing)) {
    pairs.Add(ours, theirs);
  }
  std::vector<std::string> names;
  ValueId stray;
  for (const ValueId theirs : EndsOf(reference, end)) {
    if (pairs.first(theirs).valid()) {
      names.emplace_back(module.name(pairs.first(theirs)));
    } else if (!stray.valid()) {
      stray = theirs;
    }
  }
  const std::string noun = end == End::kInput ? "input" : "output";
  for (const ValueId ours : EndsOf(module, end)) {
    if (!stray.valid() || pairs.second(ours).valid()) continue;
    return FailedPrecondition(
        "neither names nor types tell whether the ", noun, " ",
        Quote(module.name(ours)), " is the reference's ",
        Quote(reference.name(stray)), "; give the order with ",
        CiteOption("order-" + noun + "s", "NAME"));
  }
  return names;
}

}  // namespace

ModuleDiff DiffInterfaces(const Module& first, const Module& second) {
  return InterfaceDiffer(first, second).Run();
}

absl::StatusOr<InterfaceOrder> OrderLike(const Module& module,
                                         const Module& reference) {
  InterfaceOrder order;
  NK_ASSIGN_OR_RETURN(order.inputs,
                      EndsInOrder(module, reference, End::kInput));
  NK_ASSIGN_OR_RETURN(order.outputs,
                      EndsInOrder(module, reference, End::kOutput));
  return order;
}

}  // namespace namekeep
