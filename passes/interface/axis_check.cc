// Two kinds of inference look for an objection. Trials with numbers find the
// nodes that fail. One with a symbol for each axis finds those that would go on
// with the old size.

#include "namekeep/passes/interface/axis_check.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "namekeep/dialects/operators.h"
#include "namekeep/ir/escape.h"
#include "namekeep/passes/interface/sample_tracer.h"

namespace namekeep::internal {
namespace {

using dialects::AtOldSizes;
using dialects::AtomOf;
using dialects::AxisUse;
using dialects::IsFrom;
using dialects::NodeFacts;
using dialects::Polynomial;
using dialects::Replacements;
using dialects::Size;
using dialects::Sizes;

constexpr std::string_view kBuiltIn = "has the old size built in: ";

bool ReadsAffected(const NodeFacts& op) {
  for (size_t i = 0; i < op.operand_count(); ++i) {
    if (op.In(i).is_affected) return true;
  }
  return false;
}

class Trial : public dialects::Observer {
 public:
  Trial(const FailureLog& before, std::string title)
      : before_(before), title_(std::move(title)) {}

  void Visit(NodeFacts& op, bool /*ran_graphs*/) override {
    ++place_;
    if (objection.has_value() ||
        !(ReadsAffected(op) || op.Out(0).is_affected)) {
      return;
    }
    const bool has_rule = op.row() != nullptr && op.row()->shapes != nullptr;
    if (op.is_unsound() && !before_.nodes.contains(op.node())) {
      objection = {op.node(), place_,
                   absl::StrCat(kBuiltIn, title_, op.status().message())};
    } else if (!op.is_followed() || op.is_doubtful()) {
      objection = {op.node(), place_,
                   has_rule
                       ? "cannot be followed: its shapes depend on what is "
                         "known only as the model runs"
                       : "cannot be followed: nothing is known of its shapes",
                   /*is_certain=*/false};
    }
  }

  std::optional<Objection> objection;

 private:
  const FailureLog& before_;
  std::string title_;
  size_t place_ = 0;
};

// Whether the two shapes part their elements at one place at the old sizes,
// and not at others: as when [batch,4] is reshaped to [1,-1].
bool PartsAsAtOldSizes(const Sizes& from, const Sizes& to) {
  const auto has_slipped = [&](size_t count) {
    const Size own = from.Part(0, count).Product();
    bool was_met = false;
    for (size_t other = 1; other <= to.size(); ++other) {
      const Size theirs = to.Part(0, other).Product();
      if (AtOldSizes(theirs) != AtOldSizes(own)) continue;
      if (AtOldSizes(theirs, /*times=*/2) == AtOldSizes(own, /*times=*/2)) {
        return false;
      }
      was_met = true;
    }
    return was_met;
  };
  for (size_t axis = 0; axis < from.size(); ++axis) {
    if (!IsFrom(from[axis], dialects::kFromEdited)) continue;
    // An axis of size 1 may have been merged into the one before.
    if (has_slipped(axis + 1) ||
        (axis > 0 && AtOldSizes(from[axis]) != 1 && has_slipped(axis))) {
      return true;
    }
  }
  return false;
}

// Empty unless the use shows the old size.
std::string OldSizeIn(const AxisUse& use) {
  const int64_t old = AtOldSizes(use.size).number().value_or(-1);
  if (!use.other.is_number()) return "";
  const int64_t fixed = *use.other.number();
  if (use.kind == AxisUse::kResizes) {
    return absl::StrCat("it works with the size ", fixed,
                        ", whatever it is given");
  }
  if (use.kind == AxisUse::kCovers && fixed == old && old > 2) {
    return absl::StrCat("its window of ", fixed, " is the whole axis");
  }
  // A place near the other end was most likely counted from there.
  const bool is_far = fixed > 0
                          ? fixed <= old && fixed >= old - fixed
                          : fixed < -1 && fixed >= -old && old + fixed < -fixed;
  if (use.kind == AxisUse::kCuts && old > 0 && is_far) {
    return absl::StrCat("it cuts an axis of size ", old, " at the fixed place ",
                        fixed);
  }
  return "";
}

class Prober : public dialects::Observer {
 public:
  void Visit(NodeFacts& op, bool ran_graphs) override {
    ++place_;
    if (samples.has_value()) samples->Visit(op, ran_graphs, place_);
    NoteSteps(op, ran_graphs);
    if (objection.has_value()) return;
    std::string why;
    if (op.regrouped().has_value() && op.HasRank(0) &&
        PartsAsAtOldSizes(op.ShapeOf(0), *op.regrouped())) {
      Sizes old;
      for (const Size size : *op.regrouped()) old.Add(AtOldSizes(size));
      why = absl::StrCat("its shape ", Escape(old.Text()),
                         " does not follow the axis");
    }
    for (const AxisUse& use : op.axis_uses()) {
      if (why.empty()) why = OldSizeIn(use);
    }
    if (!why.empty()) {
      objection = {op.node(), place_, absl::StrCat(kBuiltIn, why)};
    }
  }

  uint32_t Either(uint32_t a, uint32_t b) override {
    return samples->Either(a, b);
  }

  // Of a loop that steps along an axis, up to a limit that is its old size.
  std::optional<Objection> ObjectionToSteps() const {
    std::optional<Objection> first;
    for (const int64_t size : stepped_) {
      if (limits_.count(size) > 0) KeepEarlier(first, limits_.at(size));
    }
    return first;
  }

  std::optional<SampleTracer> samples;
  std::optional<Objection> objection;

 private:
  void NoteSteps(NodeFacts& op, bool ran_graphs) {
    const bool is_inner = !op.module().is_entry(op.module().graph(op.node()));
    for (const AxisUse& use : op.axis_uses()) {
      const bool is_step =
          use.kind == AxisUse::kPicks
              ? op.ElementsOf(use.indices).empty()
              : use.kind == AxisUse::kCuts && use.other.is_unknown();
      if (is_inner && is_step) {
        stepped_.insert(AtOldSizes(use.size).number().value_or(0));
      }
    }
    const bool may_limit =
        ran_graphs ? !op.module().regions(op.node()).empty()
                   : is_inner && op.Out(0).element == ElementType::kBool;
    for (size_t i = 0; may_limit && i < std::min<size_t>(op.operand_count(), 2);
         ++i) {
      const int64_t limit =
          op.HasOperand(i) ? op.Scalar(i).number().value_or(0) : 0;
      if (limit < 2) continue;
      limits_.emplace(limit,
                      Objection{op.node(), place_,
                                absl::StrCat(kBuiltIn, "it ends a loop after ",
                                             limit, " steps")});
    }
  }

  std::set<int64_t> stepped_;
  std::map<int64_t, Objection> limits_;
  size_t place_ = 0;
};

class AxisChecker {
 public:
  AxisChecker(const Module& module, GraphId graph, dialects::SizePool& pool,
              const InputTypes& inputs, absl::Span<const FreedAxis> axes)
      : module_(module),
        graph_(graph),
        pool_(pool),
        inputs_(inputs),
        axes_(axes) {}

  // An axis may have limits or need multiples, so one size that works will do.
  // Each is far from the old one, since a stride hides a small change.
  std::optional<Objection> TryNumbers(const FailureLog& before) {
    int64_t least = dialects::kMaxSize;
    int64_t most = 0;
    for (const FreedAxis& each : axes_) {
      if (each.is_batch || WantedFor(each).is_number()) continue;
      least = std::min(least, OldSizeOf(each));
      most = std::max(most, OldSizeOf(each));
    }
    const std::function<int64_t(int64_t)> changes[] = {
        [](int64_t old) { return 2 * old; },
        [](int64_t old) { return old / 2; },
        [&](int64_t old) { return old + most; },
        [](int64_t old) { return 2 * old - 1; },
        [&](int64_t old) { return old - least / 2; }};
    std::optional<Objection> first;
    for (const auto& change :
         absl::MakeSpan(changes).subspan(0, most > 0 ? SIZE_MAX : 1)) {
      std::optional<std::vector<Size>> sizes = NumbersBy(change);
      if (!sizes.has_value()) continue;
      const bool has_one = sizes->size() == 1 && (*sizes)[0].is_number();
      Trial trial(before, has_one ? "at " + (*sizes)[0].Text() + ", " : "");
      dialects::Engine engine(module_, pool_);
      for (auto& [value, type] : With(*sizes)) {
        engine.Give(value, std::move(type));
      }
      engine.InferAll(&trial);
      if (!trial.objection.has_value()) return std::nullopt;
      if (!first.has_value()) first = trial.objection;
    }
    return first;
  }

  std::optional<Objection> TrySymbols() {
    Prober prober;
    Size batch;
    std::vector<Size> probes;
    absl::flat_hash_map<const Polynomial*, Size> by_symbol;
    for (const FreedAxis& each : axes_) {
      Size own;
      const Polynomial* symbol = WantedFor(each).polynomial();
      Size& probe = each.is_batch       ? batch
                    : symbol != nullptr ? by_symbol[symbol]
                                        : own;
      if (probe.is_unknown()) {
        probe = pool_.Probe(each.is_batch ? dialects::kFromBatch : 0,
                            each.old_size);
      }
      probes.push_back(probe);
    }
    if (!batch.is_unknown()) prober.samples.emplace(batch);
    dialects::Engine engine(module_, pool_);
    for (auto& [value, type] : With(probes)) {
      if (type.shape.has_value() && absl::c_linear_search(*type.shape, batch)) {
        type.mark = prober.samples->MarkOfInput();
      }
      engine.Give(value, std::move(type));
    }
    engine.InferAll(&prober);
    KeepEarlier(prober.objection, prober.ObjectionToSteps());
    if (!prober.samples.has_value()) return prober.objection;
    for (const ValueId output : module_.outputs(graph_)) {
      std::optional<Objection> own =
          prober.samples->ObjectionTo(engine.Of(output));
      if (own.has_value() && !own->node.valid()) {
        own->node = module_.producer(output);
      }
      KeepEarlier(prober.objection, std::move(own));
    }
    return prober.objection;
  }

 private:
  Size WantedFor(const FreedAxis& each) const {
    return (*inputs_[each.input].second.shape)[each.axis];
  }

  static int64_t OldSizeOf(const FreedAxis& each) {
    return std::clamp<int64_t>(each.old_size.value_or(1), 1,
                               dialects::kMaxSize);
  }

  // One for each axis; absent if that leaves any as it was, or would broadcast.
  std::optional<std::vector<Size>> NumbersBy(
      const std::function<int64_t(int64_t)>& change) const {
    std::vector<Size> sizes;
    for (const FreedAxis& each : axes_) {
      const Size wanted = WantedFor(each);
      const int64_t old = OldSizeOf(each);
      if (AtomOf(wanted) == nullptr) {
        sizes.push_back(wanted);
        continue;
      }
      const int64_t size = each.is_batch ? old + 2 : change(old);
      if (size < 2 || size == old) return std::nullopt;
      sizes.emplace_back(size);
    }
    return sizes;
  }

  // The inputs with those sizes for the axes, and wherever their symbols stand.
  InputTypes With(const std::vector<Size>& sizes) const {
    Replacements replacements;
    InputTypes inputs = inputs_;
    for (size_t i = 0; i < axes_.size(); ++i) {
      const Size wanted = WantedFor(axes_[i]);
      if (AtomOf(wanted) != nullptr) {
        replacements.emplace(wanted.polynomial(), sizes[i]);
      } else {
        inputs[axes_[i].input].second.shape->Set(axes_[i].axis, sizes[i]);
      }
    }
    for (auto& [value, type] : inputs) {
      for (size_t i = 0; type.shape.has_value() && i < type.shape->size();
           ++i) {
        const Size size = Replaced((*type.shape)[i], replacements);
        type.is_affected |= size != (*type.shape)[i];
        type.shape->Set(i, size);
      }
    }
    for (const FreedAxis& each : axes_) {
      inputs[each.input].second.is_affected = true;
    }
    return inputs;
  }

  const Module& module_;
  GraphId graph_;
  dialects::SizePool& pool_;
  const InputTypes& inputs_;
  absl::Span<const FreedAxis> axes_;
};

}  // namespace

void FailureLog::Visit(NodeFacts& op, bool /*ran_graphs*/) {
  if (!op.is_unsound() || !nodes.insert(op.node()).second ||
      first.has_value()) {
    return;
  }
  first = {op.node(), 0, std::string(op.status().message())};
}

std::optional<Objection> CheckAxes(const Module& module, GraphId graph,
                                   dialects::SizePool& pool,
                                   const InputTypes& inputs,
                                   absl::Span<const FreedAxis> axes,
                                   const FailureLog& before) {
  AxisChecker checker(module, graph, pool, inputs, axes);
  std::optional<Objection> objection = checker.TryNumbers(before);
  KeepEarlier(objection, checker.TrySymbols());
  return objection;
}

}  // namespace namekeep::internal
