#include <algorithm>
#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "namekeep/api/model.h"
#include "namekeep/cli/commands/commands.h"
#include "namekeep/cli/reports/console.h"
#include "namekeep/ir/escape.h"
#include "namekeep/support/status_macros.h"

namespace namekeep::cli {
namespace {

using Cells = absl::InlinedVector<std::string, 7>;

// One long name should not push every other row across the screen.
constexpr size_t kMaxColumnWidth = 48;

// A spreadsheet takes a cell that starts with one of these for a formula or a
// quotation, and may split a row at commas and semicolons too.
std::string WithoutFormulas(std::string_view row) {
  std::string safe;
  bool starts_cell = true;
  for (const char c : row) {
    if (starts_cell && absl::StrContains("=+-@\"", c)) {
      absl::StrAppend(&safe, "\\x", absl::Hex(c));
    } else {
      safe += c;
    }
    starts_cell =
        c == '\t' || c == ',' || c == ';' || (starts_cell && c == ' ');
  }
  return safe;
}

Cells CellsOf(const ListedName& name) {
  std::vector<std::string_view> notes;
  if (name.lacks_name) notes.emplace_back("unnamed");
  if (name.pinned) notes.emplace_back("pinned");
  if (name.has_default) notes.emplace_back("has-default");
  if (name.quantization.has_value()) notes.emplace_back(name.quantization_text);
  Cells cells = {Escape(name.name), name.kind,       name.scope,
                 name.type,         name.shape_text, absl::StrJoin(notes, ",")};
  if (name.signatures.has_value()) {
    cells.push_back(absl::StrJoin(
        *name.signatures, ", ",
        [](std::string* text, const ListedName::SignatureEnd& end) {
          absl::StrAppend(text, Escape(end.name), " (", Escape(end.key), ")");
        }));
  }
  return cells;
}

void PrintTable(const Model& model, bool only_interface) {
  Cells header = {"NAME", "KIND", "SCOPE", "TYPE", "SHAPE", "NOTES"};
  if (model.module().signature_ids().size() > 0) {
    header.emplace_back("SIGNATURE");
  }
  std::vector<size_t> widths(header.size());
  const auto measure = [&](const Cells& cells) {
    for (size_t i = 0; i < cells.size(); ++i) {
      widths[i] =
          std::max(widths[i], std::min(cells[i].size(), kMaxColumnWidth));
    }
  };
  const auto print = [&](Cells cells) {
    for (size_t i = 0; i < cells.size(); ++i) {
      cells[i].resize(std::max(widths[i], cells[i].size()), ' ');
    }
    std::string line = absl::StrJoin(cells, "  ");
    absl::StripTrailingAsciiWhitespace(&line);
    PrintResult(line + "\n");
  };
  measure(header);
  model.ForEachName([&](const ListedName& name) { measure(CellsOf(name)); },
                    only_interface);
  print(header);
  model.ForEachName([&](const ListedName& name) { print(CellsOf(name)); },
                    only_interface);
}

class ListCommand : public Command {
 public:
  CommandHelp Help() const override {
    return {
        "list", "List a model's names, with kind, scope, type and shape",
        "Prints a table on a terminal, and tab-separated rows elsewhere.\n\n"
        "Example:\n  namekeep list model.onnx --interface"};
  }

  Options Declare() override {
    Options options = {TextOption("MODEL", "FILE", path_, "The model to read"),
                       FlagOption("interface", interface_,
                                  "List only the model's inputs and outputs"),
                       FlagOption("json", json_, "Print the names as JSON")};
    Append(options, OptionsOf(loading_), {"format"});
    return options;
  }

  absl::StatusOr<ExitStatus> Run() override {
    ShowProgress(path_, "reading");
    NK_ASSIGN_OR_RETURN(const Model model, Model::Load(path_, loading_));
    if (json_) {
      const std::unique_ptr<JsonReport> json = StartJson();
      json->BeginNames(path_);
      model.ForEachName([&](const ListedName& name) { json->Add(name); },
                        interface_);
    } else if (ResultsGoToTerminal()) {
      PrintTable(model, interface_);
    } else {
      model.ForEachName(
          [](const ListedName& name) {
            PrintResult(WithoutFormulas(absl::StrJoin(CellsOf(name), "\t")) +
                        "\n");
          },
          interface_);
    }
    return kDone;
  }

 private:
  std::string path_;
  LoadOptions loading_;
  bool interface_ = false;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeListCommand() {
  return std::make_unique<ListCommand>();
}

}  // namespace namekeep::cli
