#include "namekeep/passes/autoname/serial_names.h"

#include <algorithm>
#include <array>
#include <cstddef>

#include "absl/strings/ascii.h"
#include "namekeep/dialects/operators.h"

namespace namekeep::internal {
namespace {

// What exporters and optimisers put beside a counter.
constexpr std::array<std::string_view, 15> kFillers = {
    "const",  "fold", "n",     "node",    "opt", "ortshared", "t",  "temp",
    "tensor", "tmp",  "token", "unnamed", "v",   "val",       "var"};

bool IsLetter(char c) {
  const auto byte = static_cast<unsigned char>(c);
  return byte >= 0x80 || absl::ascii_isalpha(byte);
}

bool IsDigit(char c) {
  return absl::ascii_isdigit(static_cast<unsigned char>(c));
}

// PyTorch names a value for its first reader and a counter: "onnx::MatMul_636".
bool IsReaderAndCounter(std::string_view name) {
  const size_t split = name.find("::");
  if (split == std::string_view::npos ||
      !dialects::IsVendorsDialect(name.substr(0, split))) {
    return false;
  }
  name.remove_prefix(split + 2);
  const size_t counter = name.rfind('_') + 1;
  return counter > 0 && counter < name.size() &&
         name.find_first_not_of("0123456789.", counter) ==
             std::string_view::npos;
}

}  // namespace

bool IsSerialName(std::string_view name) {
  if (std::none_of(name.begin(), name.end(), IsDigit)) return false;
  if (IsReaderAndCounter(name)) return true;
  while (!name.empty()) {
    const auto size = static_cast<size_t>(
        std::find_if_not(name.begin(), name.end(), IsLetter) - name.begin());
    if (size > 0 && std::count(kFillers.begin(), kFillers.end(),
                               name.substr(0, size)) == 0) {
      return false;
    }
    name.remove_prefix(std::max(size, size_t{1}));
  }
  return true;
}

}  // namespace namekeep::internal
