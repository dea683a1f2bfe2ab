#include "namekeep/matching/evidence/members.h"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "namekeep/ir/names/stems.h"
#include "namekeep/matching/matcher/fingerprint.h"

namespace namekeep::matching {
namespace {

// Of the tensors that one key finds, no more are tried.
constexpr size_t kMaxMembers = 32;

// What two tensors must share, to be paired in one step.
struct Clues {
  // The base of a reader's result, in place of their own; and then its kind.
  enum Reader : uint8_t { kNone, kAny, kAlike };

  Reader reader = kNone;
  bool kind = false;  // Of their producers.
  bool name = false;
};

// Who has a name rightly keeps it.
constexpr Clues kSteps[] = {{Clues::kNone, false, true},
                            {Clues::kAlike, true},
                            {Clues::kNone, true},
                            {Clues::kAlike},
                            {Clues::kAny},
                            {}};

class MemberPairer {
 public:
  MemberPairer(const Side& a, const Side& b, const Prover& prover, Match& match)
      : a_(a), b_(b), prover_(prover), match_(match) {}

  Pairs<ValueId> Run() && {
    for (const GraphId graph : a_.model.graph_ids()) {
      const GraphId other = prover_.pairs().graphs.second(graph);
      if (other.valid() && other.index() < b_.model.graph_ids().size()) {
        PairGraphs(graph, other);
      }
    }
    // A quantiser may have taken a clamp from an output, which is still that
    // one.
    if (a_.forms.are_joined()) PairRestOfInterface();
    PairLoneMembers();
    for (const Clues clues : kSteps) PairBy(clues);
    PairOtherLayouts();
    return std::move(tensors_);
  }

 private:
  // In the second model's terms.
  ValueId BaseOf(const Side& side, ValueId tensor) const {
    const ValueId base = side[tensor].base;
    return &side == &a_ ? prover_.pairs().values.second(base) : base;
  }

  // A quantiser that removes a clamp gives its name to the tensor before it.
  bool AreClampedAlike(ValueId ours, ValueId theirs) const {
    const auto is_clamped = [](const Side& own, ValueId tensor,
                               const Side& other, ValueId partner) {
      const auto next = own.next_kinds.find(tensor);
      const bool clamp_comes_later =
          next != own.next_kinds.end() &&
          other.before_clamps.contains({other[partner].base, next->second});
      return own[tensor].is_clamped ||
             (own.has_ranges && !own.normal[own[tensor].base].has_clamp &&
              other.normal[other[partner].base].has_clamp &&
              !clamp_comes_later);
    };
    return is_clamped(a_, ours, b_, theirs) == is_clamped(b_, theirs, a_, ours);
  }

  bool AreSame(ValueId ours, ValueId theirs) const {
    const ValueId x = a_.HeirOf(ours);
    const ValueId y = b_.HeirOf(theirs);
    if (!x.valid() || !y.valid() ||
        !(likeness_.ArePartners(x, y) || likeness_.Distance(x, y))) {
      return false;
    }
    const bool shapes_agree = likeness_.ShapesAgree(x, y);
    if (a_.forms.are_joined()) {
      return shapes_agree ||
             (a_.IsConstant(ours) &&
              (a_.forms.IsInteger(ours) || b_.forms.IsInteger(theirs)));
    }
    const ElementType left = a_.normal.facts().types().Of(x).element;
    const ElementType right = b_.normal.facts().types().Of(y).element;
    return (left == right || left == ElementType::kUnknown ||
            right == ElementType::kUnknown) &&
           a_.forms.GridOf(ours) == b_.forms.GridOf(theirs) && shapes_agree;
  }

  // Where not even a rank is known, alike readers show that a reshape has given
  // the same shape in another way.
  bool MayPair(ValueId ours, ValueId theirs,
               bool are_read_alike = false) const {
    return tensors_.AreFree(ours, theirs) && AreSame(ours, theirs) &&
           AreClampedAlike(ours, theirs) &&
           (a_.IsConstant(ours) ||
            likeness_.ShapesAreEqual(a_.HeirOf(ours), b_.HeirOf(theirs)) ||
            (are_read_alike && !(a_.HasRank(ours) && b_.HasRank(theirs))));
  }

  // In the same place if they can be, else wherever their base is.
  void PairGraphs(GraphId ours, GraphId theirs) {
    match_.all.graphs.Add(ours, theirs);
    const auto pair_all = [&](absl::Span<const ValueId> left,
                              absl::Span<const ValueId> right) {
      absl::flat_hash_map<ValueId, ValueId> by_base;
      for (const ValueId value : right) {
        if (value.valid()) {
          by_base.emplace(BaseOf(b_, b_.forms.AnchorOf(value)), value);
        }
      }
      for (const bool in_place : {true, false}) {
        for (size_t i = 0; i < left.size(); ++i) {
          const ValueId x = a_.forms.AnchorOf(left[i]);
          if (!x.valid() || (in_place && i >= right.size())) continue;
          const ValueId y =
              b_.forms.AnchorOf(in_place ? right[i] : by_base[BaseOf(a_, x)]);
          if (in_place ? tensors_.AreFree(x, y) && AreSame(x, y)
                       : MayPair(x, y)) {
            tensors_.Add(x, y);
          }
        }
      }
    };
    pair_all(a_.model.inputs(ours), b_.model.inputs(theirs));
    pair_all(a_.model.outputs(ours), b_.model.outputs(theirs));
  }

  // Those that evidence relates come first. The others go by their types alone.
  void PairRestOfInterface() {
    for (const bool needs_evidence : {true, false}) {
      for (const End end : {End::kInput, End::kOutput}) {
        const auto standing = [&](ValueId ours, ValueId theirs) {
          const ValueId x = a_.forms.AnchorOf(ours);
          const ValueId y = b_.forms.AnchorOf(theirs);
          return tensors_.AreFree(x, y) &&
                         (!needs_evidence || LayoutOf(x, y).has_value())
                     ? Standing::kFree
                     : Standing::kTaken;
        };
        for (const auto& [ours, theirs] :
             PairEnds(a_.model, b_.model, end, Certainty::kAcrossFormats,
                      standing)) {
          const ValueId x = a_.forms.AnchorOf(ours);
          const ValueId y = b_.forms.AnchorOf(theirs);
          tensors_.Add(x, y);
          match_.layouts[x] = LayoutOf(x, y).value_or(
              TensorLayout{{}, *OrderOfAxes(b_.model, theirs, a_.model, ours)});
        }
      }
    }
  }

  // Most are, and need no keys.
  void PairLoneMembers() {
    struct Members {
      std::array<uint32_t, 2> counts = {};
      ValueId theirs;
    };
    IdVector<ValueId, Members> members(b_.normal.module().value_ids().size());
    for (const ValueId tensor : b_.tensors) {
      ++members[BaseOf(b_, tensor)].counts[1];
      members[BaseOf(b_, tensor)].theirs = tensor;
    }
    for (const ValueId tensor : a_.tensors) {
      if (BaseOf(a_, tensor).valid()) ++members[BaseOf(a_, tensor)].counts[0];
    }
    for (const ValueId tensor : a_.tensors) {
      const Members found = members.GetOrDefault(BaseOf(a_, tensor));
      if (found.counts[0] == 1 && found.counts[1] == 1 &&
          MayPair(tensor, found.theirs)) {
        tensors_.Add(tensor, found.theirs);
      }
    }
  }

  // Visits each free tensor with each key that it has.
  void ForEachKey(const Side& side, Clues clues,
                  absl::FunctionRef<void(ValueId, uint64_t)> visit) const {
    const auto offer = [&](ValueId tensor, ValueId base,
                           std::string_view reader = "") {
      if (!base.valid() ||
          (&side == &a_ ? tensors_.second(tensor) : tensors_.first(tensor))
              .valid()) {
        return;
      }
      Fingerprint key;
      key.Add(base.index());
      key.AddBytes(clues.kind ? side.KindOf(tensor) : "")
          .AddBytes(clues.reader == Clues::kAlike ? reader : "");
      visit(tensor,
            key.AddBytes(clues.name ? side.model.name(tensor) : "").value());
    };
    if (clues.reader == Clues::kNone) {
      for (const ValueId tensor : side.tensors) {
        offer(tensor, BaseOf(side, tensor));
      }
      return;
    }
    for (const ValueId reader : side.tensors) {
      const NodeId node = side.model.producer(reader);
      if (!node.valid() || side.model.result_index(reader) > 0) continue;
      for (const ValueId operand : side.model.operands(node)) {
        const ValueId tensor = side.forms.AnchorOf(operand);
        if (tensor.valid() && side[tensor].base != side[reader].base) {
          offer(tensor, BaseOf(side, reader), side.model.kind(node));
        }
      }
    }
  }

  // Of repetitions, optimisers keep the first. But equal constants have other
  // meanings, and shapes that are hardly known may differ.
  void PairBy(Clues clues) {
    struct Found {
      std::vector<ValueId> tensors;
      size_t taken = 0;
    };
    absl::flat_hash_map<uint64_t, Found> by_key;
    ForEachKey(b_, clues, [&](ValueId tensor, uint64_t key) {
      by_key[key].tensors.push_back(tensor);
    });
    if (by_key.empty()) return;
    ForEachKey(a_, clues, [&](ValueId ours, uint64_t key) {
      const auto entry = by_key.find(key);
      if (entry == by_key.end()) return;
      auto& [all, taken] = entry->second;
      while (taken < all.size() && tensors_.first(all[taken]).valid()) ++taken;
      ValueId theirs;
      for (const ValueId each :
           absl::MakeSpan(all).subspan(taken, kMaxMembers)) {
        if (!MayPair(ours, each, clues.reader == Clues::kAlike)) continue;
        if (!theirs.valid()) theirs = each;
        if (each != theirs && clues.reader != Clues::kAlike &&
            (b_.IsConstant(each) || b_[each].first != b_[theirs].first)) {
          return;
        }
      }
      tensors_.Add(ours, theirs);
    });
  }

  // Absent unless the two hold the same elements, in some layout that is known.
  std::optional<TensorLayout> LayoutOf(ValueId ours, ValueId theirs) const {
    const ValueId x = a_.HeirOf(ours);
    const ValueId y = b_.HeirOf(theirs);
    if (!x.valid() || !y.valid()) return std::nullopt;
    if (likeness_.ArePartners(x, y)) return TensorLayout();
    const ValueId our_source = a_.normal.Untransposed(x);
    const ValueId their_source = b_.normal.Untransposed(y);
    const bool is_ours =
        our_source.valid() && likeness_.ArePartners(our_source, y);
    if (!is_ours &&
        !(their_source.valid() && likeness_.ArePartners(x, their_source))) {
      return std::nullopt;
    }
    const Expressions& moved = (is_ours ? a_ : b_).normal;
    const auto order = moved.facts().AxesOf(moved.producer(is_ours ? x : y));
    const auto& shape =
        moved.facts().ShapeOf(is_ours ? our_source : moved[y].base);
    if (!order.has_value() || !shape.has_value()) return std::nullopt;
    TensorLayout layout = {{}, is_ours ? *order : normal::Inverse(*order)};
    for (const SymbolicSize size : *shape) {
      layout.shape.push_back(size.number().value_or(-1));
    }
    return layout;
  }

  // A tensor that is left may be another's in a shape or layout of its own.
  void PairOtherLayouts() {
    absl::flat_hash_map<ValueId, std::vector<ValueId>> by_base;
    for (const ValueId tensor : b_.tensors) {
      const ValueId source = b_.normal.Untransposed(b_.HeirOf(tensor));
      for (const ValueId base : {b_[tensor].base, b_.normal[source].base}) {
        if (base.valid() && by_base[base].size() < kMaxMembers) {
          by_base[base].push_back(tensor);
        }
      }
    }
    absl::flat_hash_map<std::pair<ValueId, bool>, int> counts;
    for (const ValueId ours : a_.tensors) {
      if (tensors_.second(ours).valid()) continue;
      const ValueId source =
          a_.normal[a_.normal.Untransposed(a_.HeirOf(ours))].base;
      std::vector<ValueId> related;
      for (const ValueId base :
           {BaseOf(a_, ours), prover_.pairs().values.second(source)}) {
        absl::c_copy_if(by_base[base], std::back_inserter(related),
                        [&](ValueId theirs) {
                          return AreClampedAlike(ours, theirs) &&
                                 LayoutOf(ours, theirs).has_value();
                        });
      }
      if (related.empty()) continue;
      if (absl::c_any_of(
              related, [&](ValueId theirs) { return AreSame(ours, theirs); })) {
        match_.ambiguous.push_back(ours);
        if (a_.IsConstant(ours)) continue;
      }
      const auto free = absl::c_find_if(related, [&](ValueId theirs) {
        return !tensors_.first(theirs).valid() &&
               !match_.laid_out.first(theirs).valid();
      });
      const ValueId theirs = free != related.end() ? *free : related.front();
      const TensorLayout layout = *LayoutOf(ours, theirs);
      if (free != related.end()) {
        match_.layouts[ours] = layout;
        // Within one format, a name promises the very same array.
        const bool shares_name =
            is_across_ || (a_.IsConstant(ours) && a_.forms.IsInteger(ours));
        (shares_name ? tensors_ : match_.laid_out).Add(ours, theirs);
      } else if (is_across_) {
        const int count = ++counts[{theirs, layout.order.empty()}];
        const ValueId holder = b_.forms.HolderOf(theirs);
        const std::string_view suffix = layout.order.empty()
                                            ? internal::suffixes::kReshaped
                                            : internal::suffixes::kTransposed;
        match_.derived.push_back({Holder(ours),
                                  Holder(holder.valid() ? holder : theirs),
                                  count > 1 ? absl::StrCat(suffix, "_", count)
                                            : std::string(suffix)});
      }
    }
  }

  const Side& a_;
  const Side& b_;
  const Prover& prover_;
  const Likeness& likeness_ = prover_.likeness();
  Match& match_;
  const bool is_across_ = HaveNoDialectInCommon(a_.model, b_.model);
  Pairs<ValueId> tensors_;
};

}  // namespace

Side::Side(Contents& contents, const Module& other, bool joins_forms,
           bool skips_clamps)
    : model(contents.module()),
      normal(contents, other, skips_clamps),
      forms(contents, joins_forms) {
  for (const ValueId value : model.value_ids()) {
    if (model.is_erased(value) || forms.AnchorOf(value) != value ||
        !HeirOf(value).valid()) {
      continue;
    }
    tensors.push_back(value);
    if (!skips_clamps || KindOf(value).empty()) continue;
    const Expressions::Value own = (*this)[value];
    const ValueId source =
        forms.AnchorOf(model.operands(model.producer(value))[0]);
    if (!source.valid() || (*this)[source].base != own.base) continue;
    next_kinds[source] = KindOf(value);
    if (!own.is_clamped) before_clamps.insert({own.base, KindOf(value)});
  }
}

Pairs<ValueId> PairMembers(const Side& a, const Side& b, const Prover& prover,
                           Match& match) {
  return MemberPairer(a, b, prover, match).Run();
}

}  // namespace namekeep::matching
