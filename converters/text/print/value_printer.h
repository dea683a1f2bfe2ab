#ifndef NAMEKEEP_CONVERTERS_TEXT_PRINT_VALUE_PRINTER_H_
#define NAMEKEEP_CONVERTERS_TEXT_PRINT_VALUE_PRINTER_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/types/span.h"
#include "namekeep/converters/text/print/display_names.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"

namespace namekeep::text_format {

// Appends the definitions and mentions of values to `out`.
class ValuePrinter {
 public:
  // All three must outlive the object.
  ValuePrinter(const Module& module, const DisplayNames& names,
               std::string& out)
      : module_(module),
        names_(names),
        out_(out),
        is_defined_(module.value_ids().size()),
        spellings_(module.value_ids().size(), kNotSeen) {}

  void Name(ValueId value);
  void Definitions(absl::Span<const ValueId> values,
                   std::string_view separator);
  void Mentions(char opener, absl::Span<const ValueId> values, char closer);

  // From here on, a mention needs no "later".
  void NoteDefined(absl::Span<const ValueId> values);

 private:
  enum Spelling : uint8_t { kNotSeen, kBare, kQuoted };

  const Module& module_;
  const DisplayNames& names_;
  std::string& out_;
  IdVector<ValueId, bool> is_defined_;
  IdVector<ValueId, Spelling> spellings_;
  IdVector<TypeId, std::string> types_;
};

}  // namespace namekeep::text_format

#endif  // NAMEKEEP_CONVERTERS_TEXT_PRINT_VALUE_PRINTER_H_
