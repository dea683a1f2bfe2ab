// The fields of a validated model that hold text other than names.

#ifndef NAMEKEEP_CONVERTERS_ONNX_READ_TEXT_FIELDS_H_
#define NAMEKEEP_CONVERTERS_ONNX_READ_TEXT_FIELDS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "namekeep/converters/onnx/read/schema.h"
#include "namekeep/ir/source.h"
#include "namekeep/ir/text_edits.h"
#include "namekeep/support/wire/field.h"

namespace namekeep::onnx_format {

// Absent unless the field is a doc string, metadata, a denotation, the
// producer's, or an entry that no tool is known to read.
std::optional<LooseText> LooseTextIn(Message message, const wire::Field& field);

// The message that the field holds, if it is known to hold one.
std::optional<Message> MessageIn(Message message, const wire::Field& field);

// Visits every such field that is not empty, in file order.
void ForEachLooseField(
    std::string_view model,
    absl::FunctionRef<void(LooseText, const wire::Field&)> visit);

// Where a field that was taken out belongs in what is left.
struct FieldPlace {
  // As in "node 3 of 120, field 5". Saved maps hold this.
  std::string Text() const;

  Message message = Message::kModel;
  uint32_t number = 0;  // Among the messages of that type, in file order.
  uint32_t count = 0;   // Of those.
  uint32_t fields_before = 0;
};

void ForEachStrippedField(std::string_view model,
                          absl::FunctionRef<bool(LooseText)> stripped,
                          Source::StrippedVisit visit);

// The string fields that `respelling` changes, with their new text, in no
// order. Fails if a function's new kind does not lie in its new domain.
absl::StatusOr<std::vector<std::pair<wire::Field, std::string>>>
RespelledFields(std::string_view model, const Respelling& respelling);

// Whether a quantisation parameter with this key names a value.
bool NamesTensor(std::string_view parameter_key);

}  // namespace namekeep::onnx_format

#endif  // NAMEKEEP_CONVERTERS_ONNX_READ_TEXT_FIELDS_H_
