#include <algorithm>
#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "namekeep/api/files/inputs.h"
#include "namekeep/api/requests/pass_context.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/remedy.h"
#include "namekeep/passes/rename.h"
#include "namekeep/passes/rename_regex.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/support/text/nearest_names.h"
#include "namekeep/support/text/text_file.h"

namespace namekeep::internal {
namespace {

// A shell takes away only its own quotation marks.
absl::Status CheckUnquoted(std::string_view new_name) {
  if (file::Unquoted(new_name) == new_name) return absl::OkStatus();
  return InvalidArgument(
      "the new name ", Quote(new_name),
      " has quotation marks of its own; if it is to have them, "
      "use ",
      CiteOption("pair", "OLD NEW"));
}

// Names may hold "=", so the model has to say where the old one ends.
absl::StatusOr<NameRule> SplitRule(std::string_view text,
                                   const NameTable& names) {
  std::vector<size_t> splits;
  for (size_t at = text.find('='); at != std::string_view::npos;
       at = text.find('=', at + 1)) {
    if (names.Find(text.substr(0, at)).valid()) splits.push_back(at);
  }
  if (splits.size() > 1) {
    return InvalidArgument(CiteOption("set"), " ", Quote(text),
                           " is ambiguous, since both ",
                           Quote(text.substr(0, splits[0])), " and ",
                           Quote(text.substr(0, splits[1])), " are names; use ",
                           CiteOption("pair", "OLD NEW"));
  }
  const size_t at = splits.empty() ? text.rfind('=') : splits.front();
  const size_t last = text.rfind('=');
  if (const size_t comma = text.rfind(',', last);
      comma != std::string_view::npos && comma > at &&
      names
          .Find(absl::StripAsciiWhitespace(
              text.substr(comma + 1, last - comma - 1)))
          .valid()) {
    return InvalidArgument(CiteOption("set"), " ", Quote(text),
                           " reads like several rules; give each its own ",
                           CiteOption("set"), ", or for one use ",
                           CiteOption("pair", "OLD NEW"));
  }
  NK_RETURN_IF_ERROR(CheckUnquoted(text.substr(at + 1)));
  return NameRule{std::string(text.substr(0, at)),
                  std::string(text.substr(at + 1))};
}

absl::Status AddPositions(absl::Span<const std::string> texts,
                          std::string_view option,
                          std::vector<PositionRule>& rules) {
  for (const std::string& text : texts) {
    const size_t at = text.find('=');
    PositionRule& rule = rules.emplace_back();
    if (at == std::string::npos ||
        !absl::SimpleAtoi(text.substr(0, at), &rule.position)) {
      return InvalidArgument(CiteOption(option),
                             " takes N=NEW, with N counted from 0, not ",
                             Quote(text));
    }
    rule.new_name = text.substr(at + 1);
    NK_RETURN_IF_ERROR(CheckUnquoted(rule.new_name));
  }
  return absl::OkStatus();
}

struct GivenRules : RenameOptions {
  std::vector<std::string> sets;
  std::vector<std::string> pairs;
  std::vector<std::string> input_texts;
  std::vector<std::string> output_texts;
  std::vector<std::string> expressions;
  std::optional<std::string> given_prefix;
  std::string map_path;

  // While the rules run on several models.
  struct Together {
    std::map<const Module*, std::vector<NameRule>> names;
    std::vector<std::map<std::string, std::string>> misses;  // Of each so far.
  };
  std::optional<Together> together;
};

// Those rules whose meaning does not depend on the model.
absl::Status AddRules(const GivenRules& given, RenameOptions& options) {
  const bool has_map = !given.map_path.empty() || given.map.has_value();
  if (!has_map && (given.reverse || given.loose)) {
    return InvalidArgument(CiteOption("reverse"), " and ", CiteOption("loose"),
                           " need ", CiteOption("map", "FILE"));
  }
  if (given.given_prefix == "") {
    return absl::InvalidArgumentError("the prefix is empty");
  }
  options.prefix = given.given_prefix.value_or(given.prefix);
  for (const std::string& text : given.sets) {
    if (!absl::StrContains(text, '=')) {
      return InvalidArgument(CiteOption("set") + " takes OLD=NEW, not " +
                             Quote(text));
    }
  }
  NK_RETURN_IF_ERROR(
      AddPositions(given.input_texts, "set-input", options.inputs));
  NK_RETURN_IF_ERROR(
      AddPositions(given.output_texts, "set-output", options.outputs));
  for (size_t i = 0; i < given.expressions.size(); i += 2) {
    NK_ASSIGN_OR_RETURN(
        options.rewrites.emplace_back(),
        RegexRule(given.expressions[i], given.expressions[i + 1]));
  }
  if (has_map || given.from_signature || !options.prefix.empty() ||
      given.sets.size() + given.pairs.size() + given.names.size() +
              given.inputs.size() + given.outputs.size() +
              given.rewrites.size() + options.inputs.size() +
              options.outputs.size() + options.rewrites.size() >
          0) {
    return absl::OkStatus();
  }
  UserMessage text = "give a rule: ";
  for (const char* key :
       {"set", "set-input", "set-output", "regex", "prefix"}) {
    text += CiteOption(key) + ", ";
  }
  return InvalidArgument(text + CiteOption("from-signature") + " or " +
                         CiteOption("map"));
}

absl::StatusOr<PassResult> RunRules(GivenRules& given, PassContext& context) {
  const NameTable& names = context.module.names();
  RenameOptions options = static_cast<const RenameOptions&>(given);
  options.max_diagnostics_per_code = context.max_diagnostics_per_code;
  NK_RETURN_IF_ERROR(AddRules(given, options));
  for (const std::string& text : given.sets) {
    NK_ASSIGN_OR_RETURN(options.names.emplace_back(), SplitRule(text, names));
  }
  for (size_t i = 0; i < given.pairs.size(); i += 2) {
    options.names.push_back({given.pairs[i], given.pairs[i + 1]});
  }
  if (given.together.has_value()) {
    const std::vector<NameRule>& shared =
        given.together->names[&context.module];
    options.names.insert(options.names.end(), shared.begin(), shared.end());
    options.misses = &given.together->misses.emplace_back();
  }
  MapReadResult read;
  if (!given.map_path.empty()) {
    const auto is_name = [&](std::string_view name) {
      return names.Find(name).valid();
    };
    NK_ASSIGN_OR_RETURN(
        read, ReadGuardedMap(given.map_path,
                             {is_name, given.reverse, &context.module.names()},
                             context.guard));
    options.map = std::move(read.map);
  }
  NK_ASSIGN_OR_RETURN(PassResult result,
                      RenamePass(std::move(options)).Run(context.module));
  result.diagnostics.insert(result.diagnostics.begin(), read.notes.begin(),
                            read.notes.end());
  return result;
}

// The name that a rule by position finds in one model is renamed in the others
// too, where it is an input or an output.
absl::Status SharePositions(GivenRules& given,
                            absl::Span<const Module* const> all) {
  RenameOptions rules;
  NK_RETURN_IF_ERROR(AddRules(given, rules));
  rules.inputs.insert(rules.inputs.end(), given.inputs.begin(),
                      given.inputs.end());
  rules.outputs.insert(rules.outputs.end(), given.outputs.begin(),
                       given.outputs.end());
  given.together.emplace();
  if (!given.scopes.empty()) return absl::OkStatus();
  std::map<std::string_view, std::string_view> new_names;
  std::map<const Module*, std::set<std::string_view>> unruled;
  for (const Module* module : all) {
    const auto inputs = module->inputs(module->main_graph());
    const std::vector<ValueId> outputs = module->outputs(module->main_graph());
    std::map<std::string_view, std::string_view> own;
    for (const auto& [positions, ends] :
         {std::pair(&rules.inputs, inputs),
          std::pair(&rules.outputs, absl::MakeSpan(outputs))}) {
      for (const ValueId end : ends) {
        if (end.valid()) unruled[module].insert(module->name(end));
      }
      for (const PositionRule& rule : *positions) {
        if (rule.position >= ends.size() || !ends[rule.position].valid()) {
          continue;
        }
        own.emplace(module->name(ends[rule.position]), rule.new_name);
      }
    }
    own.erase("");
    for (const auto& [name, new_name] : own) {
      unruled[module].erase(name);
      const std::string_view earlier =
          new_names.emplace(name, new_name).first->second;
      if (earlier == new_name) continue;
      return InvalidArgument("the models share the name ", Quote(name),
                             ", which rules by position would make both ",
                             Quote(earlier), " and ", Quote(new_name), "; use ",
                             CiteOption("set", "OLD=NEW"));
    }
  }
  for (const Module* module : all) {
    for (const auto& [name, new_name] : new_names) {
      if (unruled[module].count(name) == 0) continue;
      given.together->names[module].push_back(
          {std::string(name), std::string(new_name)});
    }
  }
  return absl::OkStatus();
}

absl::Status RequireMatches(GivenRules& given,
                            absl::Span<const Module* const> all) {
  const std::optional<GivenRules::Together> together =
      std::exchange(given.together, {});
  if (!together.has_value() || together->misses.size() < all.size()) {
    return absl::OkStatus();
  }
  for (const auto& miss : together->misses.front()) {
    const auto has_it = [&](const auto& misses) {
      return misses.count(miss.first) > 0;
    };
    if (!std::all_of(together->misses.begin(), together->misses.end(),
                     has_it)) {
      continue;
    }
    NearestNames nearest(miss.second);
    for (const Module* module : all) {
      for (const ValueId value : module->value_ids()) {
        if (module->name(value) != miss.second) {
          nearest.Offer(module->name(value));
        }
      }
    }
    return absl::NotFoundError(
        absl::StrCat(miss.first, " matches nothing in any of the models",
                     miss.second.empty() ? "" : nearest.Suggestion("").text));
  }
  return absl::OkStatus();
}

}  // namespace

PassRequest RequestRename() {
  const auto given = std::make_shared<GivenRules>();
  const Options map = MapOptions(given->map_path, given->reverse);
  PassRequest request = {
      {TextsOption(
           "set", {"OLD=NEW"}, given->sets,
           "Rename all that is called OLD; repeatable, like most rules"),
       WithFurtherKeys(
           TextsOption("pair", {"OLD", "NEW"}, given->pairs,
                       "The same, for names whose \"=\" would be ambiguous"),
           {"new"}),
       TextsOption("set-input", {"N=NEW"}, given->input_texts,
                   "Rename the input at that position, from 0"),
       TextsOption("set-output", {"N=NEW"}, given->output_texts,
                   "Rename the output at that position, from 0"),
       WithFurtherKeys(TextsOption("regex", {"RE", "REPL"}, given->expressions,
                                   "Replace each match of the RE2 expression; "
                                   "\\1 is its first group"),
                       {"replacement"}),
       TextOption("prefix", "P", given->given_prefix,
                  "Put this before each name that no other rule matches"),
       FlagOption("from-signature", given->from_signature,
                  "Call a TFLite model's inputs and outputs what its "
                  "signatures call them"),
       map[0], map[1],
       FlagOption(
           "loose", given->loose,
           "Take a map of another model, and skip the entries that do not fit"),
       KindsOption(given->kinds,
                   "What to rename; repeatable. The default is values, or what "
                   "a saved map says",
                   /*with_functions=*/true),
       TextsOption(
           "scope", {"PATH"}, given->scopes,
           "Rename only in that graph; PATH/... includes its subgraphs"),
       KeepInterfaceOption(given->keep_interface)},
      [given](PassContext& context) { return RunRules(*given, context); },
      [given] {
        RenameOptions unused;
        return AddRules(*given, unused);
      }};
  request.before_all = [given](absl::Span<const Module* const> all) {
    return SharePositions(*given, all);
  };
  request.after_all = [given](absl::Span<const Module* const> all) {
    return RequireMatches(*given, all);
  };
  request.rename = given.get();
  return request;
}

}  // namespace namekeep::internal
