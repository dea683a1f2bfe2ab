// Emits a message with some of its fields replaced and the rest where they
// were.

#ifndef NAMEKEEP_SUPPORT_WIRE_REWRITER_H_
#define NAMEKEEP_SUPPORT_WIRE_REWRITER_H_

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/types/span.h"
#include "namekeep/support/wire/emitter.h"
#include "namekeep/support/wire/field.h"

namespace namekeep::wire {

// What becomes of the fields with one tag. Make it in the call to Rewrite: it
// does not own its callback.
struct FieldPlan {
  // Called with rising numbers from 0, and the source field in whose place the
  // item stands, or null.
  using EmitItem = absl::FunctionRef<void(size_t, const Field*)>;

  // `count` items take the places of the source's fields.
  static FieldPlan List(uint32_t tag, size_t count, EmitItem emit) {
    return {tag, count, emit, false, {}};
  }
  // A singular string, for which absent and empty are the same. Fields that a
  // later one overrides stay as they are, unless they hold the old text or the
  // new.
  static FieldPlan Text(uint32_t tag, std::string_view text) {
    return {tag, text.empty() ? 0U : 1U, std::nullopt, false, text};
  }
  // As List if `replace`; else the source's fields stay.
  static FieldPlan ListIf(bool replace, uint32_t tag, size_t count,
                          EmitItem emit) {
    return {tag, replace ? count : 0, emit, !replace, {}};
  }

  uint32_t tag;
  size_t count;
  std::optional<EmitItem> emit;
  bool keeps_source;
  std::string_view text;
};

// Emits what FieldPlan::Text makes of one field. `old_text` is the last one's.
void ReplaceText(Emitter& out, const Field& field, std::string_view old_text,
                 std::string_view text);

// A message of the source, and which of its parts to emit; absent, all as one.
struct SourceMessage {
  absl::Span<const std::string_view> parts;
  std::optional<size_t> only_part = std::nullopt;
  // Neighbouring fields with one tag, which count as one and are not scanned.
  // It has no payload, and its tag needs a List plan.
  const Field* run = nullptr;
};

// Emits the fields of `source`, which may be empty, through `plans`, which are
// in order of tag, and hands every field that stays to `keep`. Items with no
// place in the source go where protobuf would put them.
void Rewrite(Emitter& out, SourceMessage source,
             std::initializer_list<FieldPlan> plans,
             absl::FunctionRef<void(const Field&)> keep);

}  // namespace namekeep::wire

#endif  // NAMEKEEP_SUPPORT_WIRE_REWRITER_H_
