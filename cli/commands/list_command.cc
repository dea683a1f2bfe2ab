#include <algorithm>
#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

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
#include "namekeep/support/text/byte_scan.h"

namespace namekeep::cli {
namespace {

using Cells = std::vector<std::string>;

// One long name should not push every other row across the screen.
constexpr size_t kMaxColumnWidth = 48;

// A spreadsheet takes a cell that starts with one of these for a formula or a
// quotation, and may split a row at commas and semicolons too.
void AppendWithoutFormulas(std::string_view cell, std::string& row) {
  bool starts_cell = true;
  while (!cell.empty()) {
    const char c = cell.front();
    const bool is_sign =
        c == '=' || c == '+' || c == '-' || c == '@' || c == '"';
    if (starts_cell && (is_sign || c == ' ')) {
      is_sign ? absl::StrAppend(&row, "\\x", absl::Hex(c)) : row.push_back(c);
      starts_cell = !is_sign;
      cell.remove_prefix(1);
      continue;
    }
    const std::string_view part =
        cell.substr(0, 1 + internal::CountPlainBytes(cell, [](auto byte) {
                         return (byte == ',') | (byte == ';');
                       }));
    row.append(part);
    cell.remove_prefix(part.size());
    starts_cell = true;
  }
}

// Calls `visit(std::string_view)` for each.
template <typename Visit>
void ForEachCell(const ListedName& name, bool is_long, const Visit& visit) {
  std::string notes;
  const auto note = [&](bool holds, std::string_view text) {
    if (holds) absl::StrAppend(&notes, notes.empty() ? "" : ",", text);
  };
  note(name.lacks_name, "unnamed");
  note(name.pinned, "pinned");
  note(name.has_default, "has-default");
  note(name.is_inferred, "inferred");
  note(name.quantization.has_value(), name.quantization_text);
  internal::CountUnescapedBytes(name.name) == name.name.size()
      ? visit(name.name)
      : visit(Escape(name.name));
  for (const std::string* cell :
       {&name.kind, &name.scope, &name.type, &name.shape_text}) {
    visit(*cell);
  }
  visit(notes);
  if (name.signatures.has_value()) {
    visit(absl::StrJoin(
        *name.signatures, ", ",
        [](std::string* text, const ListedName::SignatureEnd& end) {
          absl::StrAppend(text, Escape(end.name), " (", Escape(end.key), ")");
        }));
  }
  if (!is_long) return;
  visit(name.data_bytes.has_value() ? absl::StrCat(*name.data_bytes) : "");
  visit(Escape(name.producer));
  visit(Escape(absl::StrJoin(name.readers, ", ")));
}

void PrintRows(const Model& model, const ListOptions& options) {
  constexpr size_t kBatchBytes = size_t{1} << 16;
  std::string rows;
  model.ForEachName(
      [&](const ListedName& name) {
        ForEachCell(name, options.with_edges, [&](std::string_view cell) {
          AppendWithoutFormulas(cell, rows);
          rows += '\t';
        });
        rows.back() = '\n';
        if (rows.size() < kBatchBytes) return;
        PrintResult(rows);
        rows.clear();
      },
      options);
  PrintResult(rows);
}

void PrintTable(const Model& model, const ListOptions& options) {
  Cells header = {"NAME", "KIND", "SCOPE", "TYPE", "SHAPE", "NOTES"};
  if (model.module().signature_ids().size() > 0) {
    header.emplace_back("SIGNATURE");
  }
  if (options.with_edges) {
    header.insert(header.end(), {"BYTES", "PRODUCER", "READERS"});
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
  const auto cells_of = [&](const ListedName& name) {
    Cells cells;
    ForEachCell(name, options.with_edges,
                [&](std::string_view cell) { cells.emplace_back(cell); });
    return cells;
  };
  measure(header);
  model.ForEachName([&](const ListedName& name) { measure(cells_of(name)); },
                    options);
  print(header);
  model.ForEachName([&](const ListedName& name) { print(cells_of(name)); },
                    options);
}

class ListCommand : public Command {
 public:
  CommandHelp Help() const override {
    return {
        "list", "List a model's names, with kind, scope, type and shape",
        "Prints a table on a terminal, and tab-separated rows elsewhere.\n\n"
        "Examples:\n  namekeep list model.onnx --interface\n"
        "  namekeep list model.onnx --match attention --kind initializer "
        "--long"};
  }

  Options Declare() override {
    Options options = {TextOption("MODEL", "FILE", path_, "The model to read")};
    Append(options, OptionsOf(listing_));
    options.push_back(FlagOption("json", json_, "Print the names as JSON"));
    Append(options, OptionsOf(loading_), {"format"});
    return options;
  }

  absl::StatusOr<ExitStatus> Run() override {
    ShowProgress(path_, "reading");
    NK_ASSIGN_OR_RETURN(const Model model, Model::Load(path_, loading_));
    if (json_) {
      const std::unique_ptr<JsonReport> json = StartJson();
      json->BeginNames(path_);
      listing_.with_edges = true;
      model.ForEachName([&](const ListedName& name) { json->Add(name); },
                        listing_);
    } else {
      (ResultsGoToTerminal() ? PrintTable : PrintRows)(model, listing_);
    }
    return kDone;
  }

 private:
  std::string path_;
  LoadOptions loading_;
  ListOptions listing_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeListCommand() {
  return std::make_unique<ListCommand>();
}

}  // namespace namekeep::cli
