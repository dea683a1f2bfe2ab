#include "namekeep/support/wire/rewriter.h"

#include <array>
#include <cassert>

namespace namekeep::wire {
namespace {

constexpr size_t kMaxPlans = 7;

// One plan, being carried out.
struct Progress {
  const FieldPlan* plan;
  uint32_t places_left;
  uint32_t emitted;
  std::string_view old_text;
};

template <typename Visit>
void ForEachField(std::string_view rest, const Field* run, const Visit& visit) {
  for (Field field; !rest.empty(); rest.remove_prefix(field.whole.size())) {
    if (run != nullptr && run->whole.data() == rest.data()) {
      field = *run;
    } else if (ParseField(rest, field) != ParseError::kNone) {
      return;
    }
    visit(field);
  }
}

class Rewriter {
 public:
  Rewriter(Emitter& out, std::initializer_list<FieldPlan> plans,
           absl::FunctionRef<void(const Field&)> keep)
      : out_(out), keep_(keep) {
    assert(plans.size() <= kMaxPlans);
    for (const FieldPlan& plan : plans) all_[count_++] = {&plan, 0, 0, {}};
  }

  void Run(SourceMessage source) {
    for (const std::string_view part : source.parts) {
      ForEachField(part, source.run, [&](const Field& field) {
        if (Progress* progress = Find(field.tag)) {
          ++progress->places_left;
          progress->old_text = field.payload;
        }
      });
    }
    for (size_t part = 0; part < source.parts.size(); ++part) {
      is_muted_ = source.only_part.value_or(part) != part;
      ForEachField(source.parts[part], source.run,
                   [&](const Field& field) { Replace(field); });
    }
    for (; passed_ < count_; ++passed_) EmitRest(all_[passed_]);
  }

 private:
  Progress* Find(uint32_t tag) {
    for (size_t i = 0; i < count_; ++i) {
      if (all_[i].plan->tag == tag) return &all_[i];
    }
    return nullptr;
  }

  void Replace(const Field& field) {
    for (; passed_ < count_ && all_[passed_].plan->tag < field.tag; ++passed_) {
      if (all_[passed_].places_left == 0) EmitRest(all_[passed_]);
    }
    Progress* progress = Find(field.tag);
    if (progress == nullptr || progress->plan->keeps_source) {
      if (!is_muted_) keep_(field);
    } else if (!progress->plan->emit.has_value()) {
      if (!is_muted_) {
        ReplaceText(out_, field, progress->old_text, progress->plan->text);
      }
      progress->emitted = 1;
    } else if (progress->emitted < progress->plan->count) {
      EmitNext(*progress, &field);
    }
    if (progress != nullptr && --progress->places_left == 0) {
      EmitRest(*progress);
    }
  }

  void EmitNext(Progress& progress, const Field* place) {
    const size_t item = progress.emitted++;
    if (is_muted_) return;
    const FieldPlan& plan = *progress.plan;
    plan.emit.has_value() ? (*plan.emit)(item, place)
                          : out_.Bytes(plan.tag, plan.text);
  }

  void EmitRest(Progress& progress) {
    while (progress.emitted < progress.plan->count) EmitNext(progress, nullptr);
  }

  Emitter& out_;
  absl::FunctionRef<void(const Field&)> keep_;
  std::array<Progress, kMaxPlans> all_;
  size_t count_ = 0;
  size_t passed_ = 0;      // Plans with tags below that of a field seen so far.
  bool is_muted_ = false;  // In a part that is emitted at another time.
};

}  // namespace

void ReplaceText(Emitter& out, const Field& field, std::string_view old_text,
                 std::string_view text) {
  if (text.empty() && !old_text.empty()) return;
  // An exchange, so that the opposite edit gives the same bytes again.
  const std::string_view other =
      field.payload == text ? old_text : field.payload;
  out.Bytes(field.tag, field.payload == old_text ? text : other, &field);
}

void Rewrite(Emitter& out, SourceMessage source,
             std::initializer_list<FieldPlan> plans,
             absl::FunctionRef<void(const Field&)> keep) {
  Rewriter(out, plans, keep).Run(source);
}

}  // namespace namekeep::wire
