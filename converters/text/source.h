#ifndef NAMEKEEP_CONVERTERS_TEXT_SOURCE_H_
#define NAMEKEEP_CONVERTERS_TEXT_SOURCE_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "namekeep/converters/file/model_io.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/source.h"

namespace namekeep::text_format {

// The text that a module was parsed from.
struct TextSource final : Source {
  static constexpr std::string_view kFormat = "ir";

  // Null unless the module was parsed from text.
  static const TextSource* Of(const Module& module) {
    const Source* source = module.source();
    return source != nullptr && source->format() == kFormat
               ? static_cast<const TextSource*>(source)
               : nullptr;
  }

  std::string_view format() const override { return kFormat; }
  std::string_view bytes() const override { return text; }
  absl::StatusOr<std::string_view> DecodeTensor(
      TensorId /*tensor*/, std::string& /*storage*/) const override {
    return absl::FailedPreconditionError("its data is elided in the IR text");
  }

  file::ModelOrigin origin;
  std::string_view given;
  std::string decoded;  // Only if they are not UTF-8.
  std::string_view text;

  uint64_t revision = 0;     // The module's, when it had just been parsed.
  size_t lost_comments = 0;  // Those that belong to no node.
};

}  // namespace namekeep::text_format

#endif  // NAMEKEEP_CONVERTERS_TEXT_SOURCE_H_
