#ifndef NAMEKEEP_CONVERTERS_TEXT_PRINT_PRINTER_H_
#define NAMEKEEP_CONVERTERS_TEXT_PRINT_PRINTER_H_

#include <cstddef>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "namekeep/ir/module.h"

namespace namekeep::text_format {

// What printing could not keep.
struct Losses {
  size_t elided_tensors = 0;
  size_t changed_names = 0;
  size_t annotations = 0;
};

// `keeps_namesakes` is as for DisplayNames.
Losses Print(const Module& module,
             absl::FunctionRef<void(std::string_view)> sink,
             bool keeps_namesakes = false);

}  // namespace namekeep::text_format

#endif  // NAMEKEEP_CONVERTERS_TEXT_PRINT_PRINTER_H_
