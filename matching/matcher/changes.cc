#include "namekeep/matching/matcher/changes.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "namekeep/ir/entities.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/type_text.h"
#include "namekeep/matching/matcher/dependents.h"
#include "namekeep/passes/normal/facts.h"

namespace namekeep::matching {
namespace {

class ChangeFinder {
 public:
  ChangeFinder(Contents& a, Contents& b, const Pairing& pairing,
               absl::FunctionRef<bool(Change)> visit)
      : first_(a),
        second_(b),
        a_(a.module()),
        b_(b.module()),
        pairing_(pairing),
        visit_(visit) {}

  void Run() {
    Compare(a_.graph_ids(), b_.graph_ids(), pairing_.graphs);
    Compare(a_.node_ids(), b_.node_ids(), pairing_.nodes);
    Compare(a_.value_ids(), b_.value_ids(), pairing_.values);
    Compare(a_.signature_ids(), b_.signature_ids(), pairing_.signatures);
    if (found_any_) return;
    // What is left belongs to nothing above, as a function's default does.
    for (const TensorId tensor : a_.tensor_ids()) {
      const TensorId other = pairing_.tensors.second(tensor);
      if (other.valid() && Differ(tensor, other)) {
        Report(tensor, other, "the data", true);
      }
    }
  }

 private:
  template <typename IdType>
  void Compare(IdRange<IdType> ours, IdRange<IdType> theirs,
               const Pairs<IdType>& pairs) {
    for (const IdType id : ours) {
      if (has_stopped_) return;
      if (a_.is_erased(id)) continue;
      pairs.second(id).valid() ? ComparePair(id, pairs.second(id))
                               : Report({Holder(id), std::nullopt, "", false});
    }
    for (const IdType id : theirs) {
      if (!b_.is_erased(id) && !pairs.first(id).valid()) {
        Report({std::nullopt, Holder(id), "", false});
      }
    }
  }

  void Report(Change change) {
    found_any_ = true;
    has_stopped_ = has_stopped_ || !visit_(std::move(change));
  }
  template <typename IdType>
  void Report(IdType ours, IdType theirs, std::string what,
              bool is_of_data = false) {
    Report({Holder(ours), Holder(theirs), std::move(what), is_of_data});
  }

  // Absent if they are the same but for omitted slots at the end.
  std::optional<size_t> FirstDifference(
      absl::Span<const ValueId> ours, absl::Span<const ValueId> theirs) const {
    for (size_t i = 0; i < std::max(ours.size(), theirs.size()); ++i) {
      if (!pairing_.StandAlike(i < ours.size() ? ours[i] : ValueId(),
                               i < theirs.size() ? theirs[i] : ValueId())) {
        return i;
      }
    }
    return std::nullopt;
  }

  template <typename IdType>
  void CompareSlots(IdType ours, IdType theirs, std::string_view noun,
                    absl::Span<const ValueId> left,
                    absl::Span<const ValueId> right) {
    if (const std::optional<size_t> slot = FirstDifference(left, right)) {
      Report(ours, theirs, absl::StrCat(noun, " ", *slot));
    }
  }

  // Declarations and signatures are compared as types and on their own.
  template <typename IdType>
  void CompareReferences(IdType ours, IdType theirs) {
    const auto listed = [](const Module& module, IdType owner,
                           const auto& translate) {
      std::vector<std::pair<UseKind, ValueId>> uses;
      for (const UseId use : module.references(owner)) {
        const UseKind kind = module.kind(use);
        if (kind != UseKind::kErased && kind != UseKind::kDeclaration &&
            kind != UseKind::kSignature) {
          uses.emplace_back(kind, translate(module.value(use)));
        }
      }
      return uses;
    };
    if (listed(a_, ours, [&](ValueId value) {
          return pairing_.values.second(value);
        }) != listed(b_, theirs, [](ValueId value) { return value; })) {
      Report(ours, theirs,
             "the values that its attributes or annotations name");
    }
  }

  void ComparePair(GraphId ours, GraphId theirs) {
    if (a_.role(ours) != b_.role(theirs) ||
        internal::RespelledLabel(a_, first_.symbols(), ours) !=
            b_.label(theirs) ||
        a_.list_index(ours) != b_.list_index(theirs) ||
        !pairing_.nodes.ArePartners(a_.parent_node(ours),
                                    b_.parent_node(theirs))) {
      Report(ours, theirs, "its place");
    }
    CompareSlots(ours, theirs, "input", a_.inputs(ours), b_.inputs(theirs));
    CompareSlots(ours, theirs, "output", a_.outputs(ours), b_.outputs(theirs));
    CompareReferences(ours, theirs);
    if (first_.Details(Holder(ours)) != second_.Details(Holder(theirs))) {
      Report(ours, theirs, "its own settings");
    }
    if (!a_.enclosing_graph(ours).valid() &&
        VersionsOf(first_, ours, idle_in_a_) !=
            VersionsOf(second_, theirs, idle_in_b_)) {
      Report(ours, theirs, "its operator sets");
    }
  }

  static std::map<std::string_view, int64_t> VersionsOf(
      const Contents& contents, GraphId root,
      const std::set<std::string_view>& idle) {
    const Module& module = contents.module();
    std::map<std::string_view, int64_t> versions;
    if (root != module.main_graph() &&
        module.role(root) != GraphRole::kFunction) {
      return versions;
    }
    for (const DialectVersion& entry : module.dialects(root)) {
      if (idle.count(entry.dialect) > 0) continue;
      versions[contents.symbols().Of(Symbol::kDialect, entry.dialect)] =
          entry.version;
    }
    return versions;
  }

  void CompareAttributes(NodeId ours, NodeId theirs) {
    std::map<std::string_view, uint64_t> balances;
    for (const AttributeId id : a_.attributes(ours)) {
      balances[a_.attribute_name(id)] += first_.Of(ours, id);
    }
    for (const AttributeId id : b_.attributes(theirs)) {
      balances[b_.attribute_name(id)] -= second_.Of(theirs, id);
    }
    bool has_reported = false;
    for (const auto& [name, balance] : balances) {
      if (balance == 0) continue;
      const auto* left = std::get_if<TensorId>(a_.FindAttribute(ours, name));
      const auto* right = std::get_if<TensorId>(b_.FindAttribute(theirs, name));
      Report(ours, theirs, "the attribute " + Quote(name),
             left != nullptr && right != nullptr &&
                 first_.Of(a_.tensor(*left).type) ==
                     second_.Of(b_.tensor(*right).type));
      has_reported = true;
    }
    if (!has_reported) Report(ours, theirs, "its subgraphs");
  }

  void ComparePair(NodeId ours, NodeId theirs) {
    if (first_.KindOf(ours) != b_.kind(theirs)) {
      Report(ours, theirs, "the operator");
    } else if ((!a_.attributes(ours).empty() ||
                !b_.attributes(theirs).empty() ||
                a_.regions(ours).size() != b_.regions(theirs).size()) &&
               first_.Of(ours) != second_.Of(theirs)) {
      CompareAttributes(ours, theirs);
    }
    if (!pairing_.graphs.ArePartners(a_.graph(ours), b_.graph(theirs))) {
      Report(ours, theirs, "its graph");
    }
    CompareSlots(ours, theirs, "input", a_.operands(ours), b_.operands(theirs));
    CompareSlots(ours, theirs, "output", a_.results(ours), b_.results(theirs));
    // A Split counts even the omitted ones.
    if (a_.results(ours).size() != b_.results(theirs).size()) {
      Report(ours, theirs, "the number of its outputs");
    }
    CompareReferences(ours, theirs);
    if (first_.Details(Holder(ours)) != second_.Details(Holder(theirs))) {
      Report(ours, theirs, "its engine, device or the like");
    }
  }

  // Elements that cannot be read are not known to.
  bool Differ(TensorId ours, TensorId theirs) {
    if (first_.Of(ours) == second_.Of(theirs)) return false;
    return !ours.valid() || !theirs.valid() ||
           !(first_.IsUnread(ours) || second_.IsUnread(theirs)) ||
           first_.Of(a_.tensor(ours).type) !=
               second_.Of(b_.tensor(theirs).type);
  }

  bool HaveSameType(TypeId ours, TypeId theirs) {
    if (ours.valid() && same_types_.GetOrDefault(ours) == theirs &&
        theirs.valid()) {
      return true;
    }
    bool is_same = first_.Of(ours) == second_.Of(theirs);
    ForEachSymbolPair(a_, ours, b_, theirs, [&](DimId x, DimId y) {
      is_same &= pairing_.dims.ArePartners(x, y);
    });
    if (is_same && ours.valid()) same_types_.Grow(ours) = theirs;
    return is_same;
  }

  bool IsQuantizedTo(ValueId ours, ValueId theirs) const {
    return pairing_.plain_firsts.GetOrDefault(ours).valid() &&
           a_.type(ours).valid() && b_.type(theirs).valid() &&
           normal::PrecisionOf(a_.type_info(a_.type(ours)).element) > 0 &&
           normal::PrecisionOf(b_.type_info(b_.type(theirs)).element) == 0;
  }

  void ComparePair(ValueId ours, ValueId theirs) {
    if (a_.kind(ours) != b_.kind(theirs) ||
        !pairing_.graphs.ArePartners(a_.graph(ours), b_.graph(theirs))) {
      return Report(ours, theirs, "what defines it");
    }
    // Quantisers infer the types that a model leaves out.
    const bool is_inferred =
        pairing_.plain_firsts.size() > 0 &&
        !(a_.type(ours).valid() && b_.type(theirs).valid());
    if (!is_inferred && !HaveSameType(a_.type(ours), b_.type(theirs))) {
      const auto text = [](const Module& module, ValueId value) {
        return TypeText(module, module.type(value)) +
               ShapeText(module, module.type(value));
      };
      return Report(
          ours, theirs,
          absl::StrCat(IsQuantizedTo(ours, theirs) ? "quantised" : "the type",
                       ", from ", text(a_, ours), " to ", text(b_, theirs)));
    }
    if (Differ(a_.data(ours), b_.data(theirs))) {
      Report(ours, theirs, "the data",
             a_.data(ours).valid() && b_.data(theirs).valid());
    }
    if (first_.Details(Holder(ours)) != second_.Details(Holder(theirs))) {
      Report(ours, theirs, "its quantisation or sparsity", true);
    }
  }

  void ComparePair(SignatureId /*ours*/, SignatureId /*theirs*/) {}

  Contents& first_;
  Contents& second_;
  const Module& a_;
  const Module& b_;
  // They change no result, and anonymize respells them.
  const std::set<std::string_view> idle_in_a_ = internal::IdleDialects(a_);
  const std::set<std::string_view> idle_in_b_ = internal::IdleDialects(b_);
  const Pairing& pairing_;
  absl::FunctionRef<bool(Change)> visit_;
  IdVector<TypeId, TypeId> same_types_;
  bool found_any_ = false;
  bool has_stopped_ = false;
};

}  // namespace

void ForEachChange(Contents& a, Contents& b, const Pairing& pairing,
                   absl::FunctionRef<bool(Change)> visit) {
  ChangeFinder(a, b, pairing, visit).Run();
}

}  // namespace namekeep::matching
