#include "namekeep/converters/wire/rewriter.h"

#include <array>
#include <cassert>

namespace namekeep::wire {
namespace {

constexpr size_t kMaxPlans = 7;

// One plan, being carried out.
struct Progress {
  void EmitNext(Emitter& out, const Field* place) {
    if (plan->emit.has_value()) {
      (*plan->emit)(emitted, place);
    } else {
      out.Bytes(plan->tag, plan->text, place);
    }
    ++emitted;
  }

  void EmitRest(Emitter& out) {
    while (emitted < plan->count) EmitNext(out, nullptr);
  }

  const FieldPlan* plan;
  uint32_t places_left;
  uint32_t emitted;
  bool keeps_source;
};

Progress* Find(absl::Span<Progress> all, uint32_t tag) {
  for (Progress& progress : all) {
    if (progress.plan->tag == tag) return &progress;
  }
  return nullptr;
}

// A text that the source already holds leaves the source's fields as they are.
void CountPlaces(absl::Span<const std::string_view> source,
                 absl::Span<Progress> all) {
  for (const Field& field : Fields(source)) {
    Progress* progress = Find(all, field.tag);
    if (progress == nullptr) continue;
    ++progress->places_left;
    if (progress->plan->emit.has_value()) continue;
    progress->keeps_source = field.payload == progress->plan->text;
    progress->emitted = progress->keeps_source ? 1 : 0;
  }
}

}  // namespace

void Rewrite(Emitter& out, absl::Span<const std::string_view> source,
             std::initializer_list<FieldPlan> plans,
             absl::FunctionRef<void(const Field&)> keep) {
  assert(plans.size() <= kMaxPlans);
  std::array<Progress, kMaxPlans> storage;
  size_t count = 0;
  for (const FieldPlan& plan : plans) {
    storage[count++] = {&plan, 0, 0, plan.keeps_source};
  }
  const absl::Span<Progress> all(storage.data(), count);
  CountPlaces(source, all);

  size_t passed = 0;  // Plans whose tags are below that of a field seen so far.
  for (const Field& field : Fields(source)) {
    for (; passed < count && all[passed].plan->tag < field.tag; ++passed) {
      if (all[passed].places_left == 0) all[passed].EmitRest(out);
    }
    Progress* progress = Find(all, field.tag);
    if (progress == nullptr || progress->keeps_source) {
      keep(field);
    } else if (progress->emitted < progress->plan->count) {
      progress->EmitNext(out, &field);
    }
    if (progress != nullptr && --progress->places_left == 0) {
      progress->EmitRest(out);
    }
  }
  for (; passed < count; ++passed) all[passed].EmitRest(out);
}

}  // namespace namekeep::wire
