#include "namekeep/passes/autoname/class_paths.h"

#include <cstddef>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"

namespace namekeep::internal {
namespace {

bool StartsWithCapital(std::string_view word) {
  return !word.empty() &&
         absl::ascii_isupper(static_cast<unsigned char>(word[0]));
}

// What follows the last dot, if that is a class.
std::string_view ClassIn(std::string_view step) {
  const size_t dot = step.rfind('.');
  const size_t start = step.find_first_not_of('_', dot + 1);
  return dot != std::string_view::npos && start != std::string_view::npos &&
                 StartsWithCapital(step.substr(start))
             ? step.substr(start)
             : "";
}

// Empty if there is none. A class may have a version, as "Qwen2_5_VLBlock" has.
std::string AttributeIn(std::string_view step) {
  const std::vector<std::string_view> words =
      absl::StrSplit(ClassIn(step), '_');
  const bool has_version =
      words.size() > 3 && StartsWithCapital(words[2]) &&
      words[1].find_first_not_of("0123456789") == std::string_view::npos;
  return absl::StrJoin(words.begin() + (has_version ? 3 : 1), words.end(), "_");
}

}  // namespace

std::optional<std::string> ModulePathIn(std::string_view name) {
  if (!absl::StrContains(name, ';')) return std::nullopt;
  std::optional<std::string> first;
  for (const std::string_view path :
       absl::StrSplit(name, ';', absl::SkipEmpty())) {
    const std::vector<std::string_view> steps = absl::StrSplit(path, '/');
    if (ClassIn(steps[0]).empty()) break;
    std::vector<std::string> attributes;
    for (size_t i = 1; i < steps.size(); ++i) {
      if (attributes.emplace_back(AttributeIn(steps[i])).empty()) return first;
    }
    if (absl::StrContains(steps.back(), ".linear.") ||
        absl::StrContains(steps.back(), ".conv.")) {
      return absl::StrJoin(attributes, ".");
    }
    if (!first.has_value()) first = absl::StrJoin(attributes, ".");
  }
  return first;
}

}  // namespace namekeep::internal
