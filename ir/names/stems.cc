#include "namekeep/ir/names/stems.h"

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "absl/algorithm/container.h"
#include "absl/functional/function_ref.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

namespace namekeep::internal {

std::string_view StemOf(std::string_view name,
                        absl::FunctionRef<bool(std::string_view)> is_known) {
  constexpr int kMaxParts = 32;
  for (int tried = 0; tried < kMaxParts; ++tried) {
    const size_t end = absl::EndsWith(name, suffixes::kScaledSums)
                           ? name.size() - suffixes::kScaledSums.size()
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
  const std::string between = absl::StrCat(suffixes::kScale, "_");
  const std::string_view second =
      absl::StartsWith(rest, between)
          ? StemOf(rest.substr(between.size()), is_known)
          : "";
  if (second.empty()) return absl::StrCat(*new_name_of(stem), rest);
  return absl::StrCat(*new_name_of(stem), between, *new_name_of(second),
                      rest.substr(between.size() + second.size()));
}

bool IsQuantizersSuffix(std::string_view suffix) {
  return absl::c_any_of(suffixes::kStarts, [&](std::string_view word) {
    return absl::StartsWith(suffix, word) &&
           (suffix.size() == word.size() || suffix[word.size()] == '_');
  });
}

bool IsStandInSuffix(std::string_view suffix) {
  return suffix == suffixes::kIntegers || suffix == suffixes::kIntegerNode ||
         suffix == suffixes::kPackedIn2 || suffix == suffixes::kPackedIn4 ||
         suffix == suffixes::kPackedIn8;
}

std::string_view BeforeQuantizersSuffix(std::string_view name) {
  if (name != suffixes::kScaledSums) {
    absl::ConsumeSuffix(&name, suffixes::kScaledSums);
  }
  size_t end = name.find('_', 1);
  while (end != std::string_view::npos &&
         !IsQuantizersSuffix(name.substr(end))) {
    end = name.find('_', end + 1);
  }
  return name.substr(0, end);
}

}  // namespace namekeep::internal
