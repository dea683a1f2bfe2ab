#include <cstddef>
#include <deque>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/base/no_destructor.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "namekeep/api/passes.h"
#include "namekeep/api/requests/pass_context.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/remedy.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/support/text/nearest_names.h"

namespace namekeep {
namespace {

struct Registry {
  Registry() {
    for (internal::Registration& each : internal::BuiltInPasses()) {
      passes.push_back(std::move(each));
    }
    built_in_count = passes.size();
  }

  std::optional<size_t> Find(std::string_view name) const {
    for (size_t i = 0; i < passes.size(); ++i) {
      if (passes[i].name == (name == "fix" ? "name-fix" : name)) return i;
    }
    return std::nullopt;
  }

  PassRequest Request(size_t index) const {
    PassRequest made = passes[index].request();
    made.name = passes[index].name;
    made.summary = passes[index].summary;
    made.is_built_in = index < built_in_count;
    return made;
  }

  std::deque<internal::Registration> passes;  // Requests view their names.
  size_t built_in_count = 0;
};

Registry& TheRegistry() {
  static absl::NoDestructor<Registry> registry;
  return *registry;
}

absl::Status CheckSpelling(std::string_view what, std::string_view word) {
  const auto is_allowed = [](char c) {
    return absl::ascii_isalnum(static_cast<unsigned char>(c)) ||
           absl::StrContains("-_.", c);
  };
  if (!word.empty() && absl::c_all_of(word, is_allowed)) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(
      absl::StrCat(what, " cannot be called ", Quote(word),
                   R"(; use letters, digits, "-", "_" and ".")"));
}

}  // namespace

absl::Status AddPass(std::string name, std::string summary,
                     std::function<ConfigurablePass()> make) {
  NK_RETURN_IF_ERROR(CheckSpelling("a pass", name));
  if (TheRegistry().Find(name).has_value()) {
    return absl::AlreadyExistsError("there is a pass " + Quote(name) +
                                    " already");
  }
  std::set<std::string> keys;
  for (const Option& option : make().options) {
    NK_RETURN_IF_ERROR(CheckSpelling("an option", option.key));
    if (!keys.insert(option.key).second ||
        option.placeholders.size() > option.further_keys.size() + 1) {
      return absl::InvalidArgumentError(
          absl::StrCat("each word of the option ", Quote(option.key),
                       " needs a key of its own"));
    }
  }
  const auto request = [make = std::move(make)] {
    ConfigurablePass pass = make();
    return PassRequest{std::move(pass.options),
                       [run = std::move(pass.run)](PassContext& context) {
                         return run(context.module);
                       }};
  };
  TheRegistry().passes.push_back(
      {std::move(name), std::move(summary), request});
  return absl::OkStatus();
}

absl::StatusOr<PassRequest> PassRequest::For(
    std::string_view name, absl::Span<const Setting> settings) {
  if (const std::optional<size_t> index = TheRegistry().Find(name)) {
    PassRequest request = TheRegistry().Request(*index);
    NK_RETURN_IF_ERROR(Configure(request.options, settings));
    return request;
  }
  internal::NearestNames nearest(name);
  for (const auto& each : TheRegistry().passes) nearest.Offer(each.name);
  return NotFound(
      "there is no pass ", Quote(name),
      nearest.Suggestion("; " + Cite(Action::kRunPasses, "list-passes") +
                         " shows them"));
}

std::vector<PassRequest> AllPasses() {
  std::vector<PassRequest> all;
  while (all.size() < TheRegistry().passes.size()) {
    all.push_back(TheRegistry().Request(all.size()));
  }
  return all;
}

}  // namespace namekeep
