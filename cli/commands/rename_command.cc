#include <cstddef>
#include <memory>
#include <optional>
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
#include "namekeep/cli/arguments/map_arguments.h"
#include "namekeep/cli/arguments/name_arguments.h"
#include "namekeep/cli/commands/commands.h"
#include "namekeep/cli/commands/pass_command.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/name_table.h"
#include "namekeep/passes/pass.h"
#include "namekeep/passes/rename.h"
#include "namekeep/passes/rename_regex.h"
#include "namekeep/passes/rename_rules.h"
#include "namekeep/support/status_macros.h"
#include "namekeep/support/text/text_file.h"

namespace namekeep::cli {
namespace {

// A shell takes away only its own quotation marks.
absl::Status CheckUnquoted(std::string_view new_name) {
  if (file::Unquoted(new_name) == new_name) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("the new name ", Quote(new_name),
                   " has quotation marks of its own; if it is to have them, "
                   "use --pair OLD NEW"));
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
    return absl::InvalidArgumentError(absl::StrCat(
        "--set ", Quote(text), " is ambiguous, since both ",
        Quote(text.substr(0, splits[0])), " and ",
        Quote(text.substr(0, splits[1])), " are names; use --pair OLD NEW"));
  }
  const size_t at = splits.empty() ? text.rfind('=') : splits.front();
  const size_t last = text.rfind('=');
  if (const size_t comma = text.rfind(',', last);
      comma != std::string_view::npos && comma > at &&
      names
          .Find(absl::StripAsciiWhitespace(
              text.substr(comma + 1, last - comma - 1)))
          .valid()) {
    return absl::InvalidArgumentError(
        absl::StrCat("--set ", Quote(text),
                     " reads like several rules; give each its own --set, or "
                     "for one use --pair OLD NEW"));
  }
  NK_RETURN_IF_ERROR(CheckUnquoted(text.substr(at + 1)));
  return NameRule{std::string(text.substr(0, at)),
                  std::string(text.substr(at + 1))};
}

absl::StatusOr<std::vector<PositionRule>> ParsePositions(
    absl::Span<const std::string> texts, std::string_view option) {
  std::vector<PositionRule> rules;
  for (const std::string& text : texts) {
    const size_t at = text.find('=');
    PositionRule& rule = rules.emplace_back();
    if (at == std::string::npos ||
        !absl::SimpleAtoi(text.substr(0, at), &rule.position)) {
      return absl::InvalidArgumentError(absl::StrCat(
          option, " takes N=NEW, with N counted from 0, not ", Quote(text)));
    }
    rule.new_name = text.substr(at + 1);
    NK_RETURN_IF_ERROR(CheckUnquoted(rule.new_name));
  }
  return rules;
}

class RenameCommand : public PassCommand {
 public:
  CommandHelp Help() const override {
    return {
        "rename", "Rename by name, position, expression, prefix or map",
        "All rules look at the old names and apply at once, so swaps work. A "
        "rule that\n"
        "matches nothing, or a new collision, refuses the whole request.\n\n"
        "Examples:\n"
        "  namekeep rename model.onnx --set input.1=image --set-output "
        "0=logits -o out.onnx\n"
        "  namekeep rename model.onnx --regex '^/model/(.*)' 'net/\\1' "
        "--in-place\n"
        "  namekeep rename model.onnx --kind dim --set unk__6=batch -o "
        "out.onnx\n"
        "  namekeep rename model.tflite --from-signature -o out.tflite\n"
        "  namekeep rename out.onnx --map names.json --reverse -o model.onnx"};
  }

 private:
  void DeclareOptions(Arguments& arguments) override {
    arguments.Texts("--set", sets_, {"OLD=NEW"},
                    "Rename every holder of OLD; repeatable, like most rules");
    arguments.Texts("--pair", pairs_, {"OLD", "NEW"},
                    "As --set, for names whose \"=\" would be ambiguous");
    arguments.Texts("--set-input", inputs_, {"N=NEW"},
                    "Rename the input at that position, from 0");
    arguments.Texts("--set-output", outputs_, {"N=NEW"},
                    "Rename the output at that position, from 0");
    arguments.Texts(
        "--regex", expressions_, {"RE", "REPL"},
        "Replace each match of the RE2 expression; \\1 is its first group");
    arguments.Text("--prefix", prefix_, "P",
                   "Put this before each name that no other rule matches");
    arguments.Flag("--from-signature", options_.from_signature,
                   "Call a TFLite model's inputs and outputs what its "
                   "signatures call them");
    map_.Declare(arguments);
    arguments.Flag(
        "--loose", options_.loose,
        "Take a map of another model, and skip the entries that do not fit");
    kinds_.Declare(arguments,
                   "What to rename; repeatable. The default is values, or what "
                   "a saved map says");
    arguments.Texts(
        "--scope", options_.scopes, {"PATH"},
        "Rename only in that graph; PATH/... includes its subgraphs");
    DeclareKeepInterface(arguments, options_.keep_interface);
  }

  absl::Status CheckOptions() override {
    if (map_.path().empty()) {
      if (map_.reverse() || options_.loose) {
        return absl::InvalidArgumentError(
            "--reverse and --loose need --map FILE");
      }
      if (sets_.empty() && pairs_.empty() && inputs_.empty() &&
          outputs_.empty() && expressions_.empty() && !prefix_.has_value() &&
          !options_.from_signature) {
        return absl::InvalidArgumentError(
            "give a rule: --set, --set-input, --set-output, --regex, --prefix, "
            "--from-signature or --map");
      }
    }

    if (prefix_ == "") return absl::InvalidArgumentError("the prefix is empty");
    for (const std::string& text : sets_) {
      if (!absl::StrContains(text, '=')) {
        return absl::InvalidArgumentError("--set takes OLD=NEW, not " +
                                          Quote(text));
      }
    }
    NK_ASSIGN_OR_RETURN(options_.inputs,
                        ParsePositions(inputs_, "--set-input"));
    NK_ASSIGN_OR_RETURN(options_.outputs,
                        ParsePositions(outputs_, "--set-output"));
    for (size_t i = 0; i < expressions_.size(); i += 2) {
      NK_ASSIGN_OR_RETURN(options_.rewrites.emplace_back(),
                          RegexRule(expressions_[i], expressions_[i + 1]));
    }
    return absl::OkStatus();
  }

  absl::StatusOr<PassResult> RunPass(Module& module) override {
    for (const std::string& text : sets_) {
      NK_ASSIGN_OR_RETURN(options_.names.emplace_back(),
                          SplitRule(text, module.names()));
    }
    for (size_t i = 0; i < pairs_.size(); i += 2) {
      options_.names.push_back({pairs_[i], pairs_[i + 1]});
    }
    if (!map_.path().empty()) {
      const auto is_name = [&](std::string_view name) {
        return module.names().Find(name).valid();
      };
      NK_ASSIGN_OR_RETURN(options_.map, map_.Read(is_name));
    }
    options_.reverse = map_.reverse();
    options_.prefix = prefix_.value_or("");
    options_.kinds = kinds_.Get();
    options_.max_diagnostics_per_code = max_diagnostics_per_code();
    return RenamePass(std::move(options_)).Run(module);
  }

  std::vector<std::string> sets_;
  std::vector<std::string> pairs_;
  std::vector<std::string> inputs_;
  std::vector<std::string> outputs_;
  std::vector<std::string> expressions_;
  std::optional<std::string> prefix_;
  MapInput map_;
  KindArgument kinds_;
  RenameOptions options_;
};

}  // namespace

std::unique_ptr<Command> MakeRenameCommand() {
  return std::make_unique<RenameCommand>();
}

}  // namespace namekeep::cli
