#include "namekeep/fuzz/chosen_options.h"

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "namekeep/fuzz/fuzz_target.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/locator.h"
#include "namekeep/ir/name_map.h"
#include "namekeep/ir/names/holders.h"
#include "namekeep/passes/name_profile.h"
#include "namekeep/passes/rename_regex.h"

namespace namekeep::fuzz {
namespace {

constexpr std::array kHostileNames = {"new", "",  "a b", "\xff",    "x_1",
                                      "0",   "%", "\"",  "e\u0301", "\u00e9"};

std::string ChosenName(const Module& module, Choices& choices) {
  const auto count = static_cast<int64_t>(module.names().size());
  if (count == 0 || choices.OneIn(3)) return choices.OneOf(kHostileNames);
  return std::string(module.names().text(
      NameId(static_cast<uint32_t>(choices.Between(0, count - 1)))));
}

std::vector<HolderKind> ChosenKinds(Choices& choices) {
  std::vector<HolderKind> kinds;
  const int64_t bits = choices.OneIn(2) ? choices.Between(0, 63) : 0;
  for (const HolderKind kind : internal::kHolderKinds) {
    if ((bits >> static_cast<int>(kind) & 1) != 0) kinds.push_back(kind);
  }
  return kinds;
}

std::string ChosenScope(const Module& module, Choices& choices) {
  const GraphId graph(static_cast<uint32_t>(
      choices.Between(0, static_cast<int64_t>(module.graph_ids().size()) - 1)));
  return Locator(module).ScopePath(graph) +
         choices.OneOf(std::array{"", "/...", "/none"});
}

RewriteRule ChosenRewrite(Choices& choices) {
  const char* pattern = choices.OneOf(std::array{"^", ".$", "_[0-9]+", "^.*$"});
  const char* replacement = choices.OneOf(std::array{"z", "", "\\0\\0"});
  return Expect(RegexRule(pattern, replacement), "the expression compiles");
}

void AddRule(const Module& module, Choices& choices, RenameOptions& options) {
  const auto name = [&] { return ChosenName(module, choices); };
  const auto position = [&] {
    return static_cast<size_t>(choices.Between(0, 2));
  };
  switch (choices.Between(0, 6)) {
    case 0:
      return options.names.push_back({name(), name()});
    case 1:
      return options.inputs.push_back({position(), name()});
    case 2:
      return options.outputs.push_back({position(), name()});
    case 3:
      return options.rewrites.push_back(ChosenRewrite(choices));
    case 4:
      return options.scopes.push_back(ChosenScope(module, choices));
    case 5:
      options.prefix = name();
      return;
    default:
      options.from_signature = true;
  }
}

}  // namespace

RenameOptions ChosenRenameOptions(const Module& module, Choices& choices) {
  RenameOptions options;
  options.kinds = ChosenKinds(choices);
  options.keep_interface = choices.OneIn(4);
  for (int64_t count = choices.Between(1, 3); count > 0; --count) {
    AddRule(module, choices, options);
  }
  return options;
}

LegalizeOptions ChosenLegalizeOptions(Choices& choices) {
  LegalizeOptions options;
  if (!choices.OneIn(5)) {
    options.profile =
        Expect(BuiltinProfile(choices.OneOf(BuiltinProfileNames())),
               "a listed profile exists");
  }
  if (choices.OneIn(2)) {
    options.profile.max_bytes = static_cast<size_t>(choices.Between(1, 24));
  }
  options.kinds = ChosenKinds(choices);
  options.keep_interface = choices.OneIn(4);
  return options;
}

AnonymizeOptions ChosenAnonymizeOptions(Choices& choices) {
  AnonymizeOptions options;
  options.keep_interface = choices.OneIn(2);
  options.strip_docs = choices.OneIn(4);
  options.strip_metadata = choices.OneIn(4);
  return options;
}

}  // namespace namekeep::fuzz
