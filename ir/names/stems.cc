#include "namekeep/ir/names/stems.h"

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

namespace namekeep::internal {
namespace {

// The one suffix that onnxruntime adds with no separator.
constexpr std::string_view kGluedSuffix = "quant_scaled_output";

}  // namespace

std::string_view StemOf(std::string_view name,
                        absl::FunctionRef<bool(std::string_view)> is_known) {
  constexpr int kMaxParts = 32;
  for (int tried = 0; tried < kMaxParts; ++tried) {
    const size_t end = absl::EndsWith(name, kGluedSuffix)
                           ? name.size() - kGluedSuffix.size()
                           : name.find_last_of("_/:");
    if (end == 0 || end == std::string_view::npos) break;
    name = name.substr(0, end);
    if (is_known(name)) return name;
  }
  return "";
}

std::optional<std::string> WithNewStem(
    std::string_view name,
    absl::FunctionRef<std::optional<std::string_view>(std::string_view)>
        new_name_of) {
  const auto is_known = [&](std::string_view stem) {
    return new_name_of(stem).has_value();
  };
  const std::string_view stem = StemOf(name, is_known);
  if (stem.empty()) return std::nullopt;
  std::string_view rest = name.substr(stem.size());
  // The product of two scales is named after both.
  constexpr std::string_view kBetween = "_scale_";
  const std::string_view second =
      absl::StartsWith(rest, kBetween)
          ? StemOf(rest.substr(kBetween.size()), is_known)
          : "";
  if (second.empty()) return absl::StrCat(*new_name_of(stem), rest);
  return absl::StrCat(*new_name_of(stem), kBetween, *new_name_of(second),
                      rest.substr(kBetween.size() + second.size()));
}

bool IsQuantizersSuffix(std::string_view suffix) {
  constexpr std::string_view kWords[] = {"_DequantizeLinear",
                                         "_Q2",
                                         "_Q4",
                                         "_Q8",
                                         "_QuantizeLinear",
                                         "_Transposed",
                                         "_output_quantized",
                                         "_quant",
                                         "_quantized",
                                         "_scale",
                                         "_scales",
                                         "_zero_point",
                                         "_zero_points",
                                         kGluedSuffix};
  return std::any_of(
      std::begin(kWords), std::end(kWords), [&](std::string_view word) {
        return absl::StartsWith(suffix, word) &&
               (suffix.size() == word.size() || suffix[word.size()] == '_');
      });
}

std::string_view BeforeQuantizersSuffix(std::string_view name) {
  if (name != kGluedSuffix) absl::ConsumeSuffix(&name, kGluedSuffix);
  size_t end = name.find('_', 1);
  while (end != std::string_view::npos &&
         !IsQuantizersSuffix(name.substr(end))) {
    end = name.find('_', end + 1);
  }
  return name.substr(0, end);
}

}  // namespace namekeep::internal
