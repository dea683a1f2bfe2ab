#include "namekeep/matching/evidence/by_evidence.h"

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "namekeep/dialects/compounds.h"
#include "namekeep/matching/evidence/members.h"
#include "namekeep/support/arrays/background.h"

namespace namekeep::matching {
namespace {

// From pairs of tensors to those of the values and nodes that hold names.
class HolderPairer {
 public:
  HolderPairer(Side& a, const Side& b) : a_(a), b_(b) {}

  Match Run() && {
    match_.proved->graphs = match_.all.graphs;
    // Any form that has the name already keeps it.
    for (const ValueId value : a_.model.value_ids()) {
      const ValueId base =
          joins_forms_ ? NamesakeOf(a_.forms.AnchorOf(value)) : ValueId();
      if (base.valid() && a_.model.name_id(value).valid() &&
          a_.model.name(value) == b_.model.name(base)) {
        a_.forms.SetHolder(value);
      }
    }
    for (const ValueId ours : a_.model.value_ids()) {
      const ValueId theirs = tensors_.second(ours);
      if (!theirs.valid()) continue;
      const ValueId x = a_.forms.HolderOf(ours);
      const ValueId y = b_.forms.HolderOf(theirs);
      match_.proved->values.Add(x, y);
      // A report says best what changed by the weights as they are stored.
      const bool are_weights = a_.IsConstant(ours);
      match_.all.values.Add(are_weights || !x.valid() ? ours : x,
                            are_weights || !y.valid() ? theirs : y);
      PairProducers(ours, theirs);
    }
    if (joins_forms_) {
      a_.forms.DeriveNames([&](ValueId each) { return NamesakeOf(each); },
                           match_.derived);
    }
    NoteRelations();
    return std::move(match_);
  }

 private:
  // The node that computes the tensor, and those before it that may have been
  // fused with it.
  std::vector<NodeId> NodesBefore(const Side& side, ValueId tensor) const {
    constexpr size_t kMaxFused = 6;
    std::vector<NodeId> nodes;
    while (tensor.valid() && side.model.producer(tensor).valid() &&
           nodes.size() < kMaxFused) {
      const auto operands =
          side.model.operands(nodes.emplace_back(side.model.producer(tensor)));
      const auto data = absl::c_find_if(operands, [&](ValueId each) {
        return each.valid() && !side.IsConstant(side.forms.AnchorOf(each));
      });
      tensor = side.forms.AnchorOf(data != operands.end() ? *data : ValueId());
      if ((&side == &a_ ? tensors_.second(tensor) : tensors_.first(tensor))
              .valid()) {
        break;
      }
    }
    return nodes;
  }

  void PairProducers(ValueId ours, ValueId theirs) {
    const NodeId left = a_.model.producer(ours);
    const NodeId right = b_.model.producer(theirs);
    if (left.valid() && right.valid() &&
        a_.model.kind(left) == b_.model.kind(right)) {
      return PairNodes(left, right);
    }
    const auto plain_op = [](const Module& model, NodeId node) {
      const dialects::Formula formula = dialects::FormulaOf(model, node);
      return formula.empty() ? model.op(node)
                             : dialects::FirstOperator(formula);
    };
    for (const NodeId x : NodesBefore(a_, ours)) {
      for (const NodeId y : NodesBefore(b_, theirs)) {
        if (plain_op(a_.model, x) == plain_op(b_.model, y)) {
          return PairNodes(x, y);
        }
      }
    }
  }

  void PairNodes(NodeId ours, NodeId theirs) {
    if (!match_.all.nodes.Add(ours, theirs)) return;
    const bool is_same = a_.model.kind(ours) == b_.model.kind(theirs);
    const std::string_view suffix =
        is_same || !joins_forms_ ? "" : a_.forms.SuffixOf(ours);
    if (suffix.empty()) {
      match_.proved->nodes.Add(ours, theirs);
    } else {
      match_.derived.push_back(
          {Holder(ours), Holder(theirs), std::string(suffix)});
    }
  }

  // The second model's value whose name a tensor's are made from.
  ValueId NamesakeOf(ValueId tensor) const {
    const ValueId theirs = tensors_.second(tensor);
    return theirs.valid() ? b_.forms.HolderOf(theirs) : theirs;
  }

  Evidence EvidenceFor(ValueId tensor) const {
    const ValueId base = a_[tensor].base;
    for (const ValueId each :
         {base, a_.normal[a_.normal.Untransposed(base)].base}) {
      if (prover_.pairs().values.second(each).valid()) {
        return prover_.evidence(each);
      }
    }
    return a_.IsConstant(tensor) ? Evidence::kData : Evidence::kInterface;
  }

  void NoteRelations() {
    for (const ValueId value : a_.model.value_ids()) {
      const ValueId tensor = a_.forms.AnchorOf(value);
      match_.evidence.Add(EvidenceFor(tensor));
      if (const auto found = match_.layouts.find(tensor);
          found != match_.layouts.end()) {
        match_.layouts.emplace(value, TensorLayout(found->second));
      }
      const bool varies = a_[tensor].nature == Nature::kVarying;
      match_.bases[0].Add(
          prover_.pairs().values.second(varies ? a_[tensor].base : ValueId()));
      if (joins_forms_) match_.all.plain_firsts.Add(tensors_.second(tensor));
    }
    for (const ValueId value : b_.model.value_ids()) {
      match_.bases[1].Add(b_[b_.forms.AnchorOf(value)].base);
      if (joins_forms_) match_.all.plain_seconds.Add(b_.forms.AnchorOf(value));
    }
  }

  Side& a_;
  const Side& b_;
  const bool joins_forms_ = a_.forms.are_joined();
  const Prover prover_{a_.model, a_.normal, b_.model, b_.normal};
  Match match_ = Match::Unpaired(Likelihood::kRelated, a_.model, b_.model);
  const Pairs<ValueId> tensors_ = PairMembers(a_, b_, prover_, match_);
};

}  // namespace

Match MatchByEvidence(Contents& a, Contents& b) {
  const Module& first = a.module();
  const Module& second = b.module();
  // Where both are stored alike, each form has a name of its own.
  const auto [less, more] =
      std::minmax({RoundingOf(first), RoundingOf(second)});
  const bool joins_forms = less != more || HaveNoDialectInCommon(first, second);
  const bool skips_clamps = joins_forms && more == Rounding::kStaticRanges;
  // With its weights, a node takes as long as this many of the usual items.
  constexpr size_t kWorkOfNode = 1024;
  auto theirs =
      internal::InBackground(second.node_ids().size() * kWorkOfNode, [&] {
        return std::make_unique<Side>(b, first, joins_forms, skips_clamps);
      });
  Side ours(a, second, joins_forms, skips_clamps);
  return HolderPairer(ours, *theirs.get()).Run();
}

}  // namespace namekeep::matching
