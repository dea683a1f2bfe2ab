#ifndef NAMEKEEP_CONVERTERS_TEXT_SOURCE_H_
#define NAMEKEEP_CONVERTERS_TEXT_SOURCE_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "namekeep/converters/file/model_io.h"
#include "namekeep/ir/core/module_access.h"
#include "namekeep/ir/core/source.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"

namespace namekeep::text_format {

// The text that a module was parsed from.
struct TextSource final : internal::Source {
  static constexpr std::string_view kFormat = "ir";

  // Null unless the module was parsed from text.
  static const TextSource* Of(const Module& module) {
    const internal::Source* source = internal::ModuleAccess::source(module);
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
  void ForEachLooseText(
      absl::FunctionRef<void(internal::LooseText, std::string_view)> /*visit*/)
      const override {}

  // The bytes as they were given lie in one of these two.
  file::ModelOrigin origin;
  std::string owned_bytes;
  std::string_view given;
  std::string decoded;  // Only if they are not UTF-8.
  std::string_view text;

  uint64_t revision = 0;     // The module's, when it had just been parsed.
  size_t lost_comments = 0;  // Those that belong to no node.
};

}  // namespace namekeep::text_format

#endif  // NAMEKEEP_CONVERTERS_TEXT_SOURCE_H_
