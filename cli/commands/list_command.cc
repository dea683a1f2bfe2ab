#include <algorithm>
#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"
#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/types/span.h"
#include "namekeep/cli/arguments/model_input.h"
#include "namekeep/cli/commands/commands.h"
#include "namekeep/cli/reports/console.h"
#include "namekeep/cli/reports/json_output.h"
#include "namekeep/ir/core/module_access.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/locator.h"
#include "namekeep/ir/names/name_listing.h"
#include "namekeep/ir/type_text.h"
#include "namekeep/support/status_macros.h"

namespace namekeep::cli {
namespace {

using internal::NameRow;
using Cells = absl::InlinedVector<std::string, 7>;

// One long name should not push every other row across the screen.
constexpr size_t kMaxColumnWidth = 48;

bool IsPinned(const Module& module, const NameRow& row) {
  if (row.kind == "graph") {
    return internal::ModuleAccess::HasPinnedName(module, row.graph);
  }
  if (row.node.valid()) {
    return internal::ModuleAccess::HasPinnedName(module, row.node);
  }
  return row.value.valid() && module.is_pinned(row.value);
}

bool HasDefault(const Module& module, const NameRow& row) {
  return row.kind == "input" && module.data(row.value).valid();
}

std::string TypeCell(const Module& module, const NameRow& row) {
  return row.value.valid() || row.type.valid() ? TypeText(module, row.type)
                                               : Escape(row.op);
}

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

// What the signatures call each value.
class SignatureColumn {
 public:
  explicit SignatureColumn(const Module& module) : module_(module) {
    for (const SignatureId id : module.signatures()) {
      if (module.value(id).valid()) ends_[module.value(id)].push_back(id);
    }
  }

  bool is_shown() const { return module_.signature_ids().size() > 0; }

  // As in "image (serving_default)".
  std::string Cell(const NameRow& row) const {
    return absl::StrJoin(
        EndsOf(row), ", ", [&](std::string* text, SignatureId id) {
          absl::StrAppend(text, Escape(module_.name(id)), " (",
                          Escape(module_.name(module_.key(id))), ")");
        });
  }

  void AddTo(JsonOutput& json, const NameRow& row) const {
    json.BeginArray("signatures");
    for (const SignatureId id : EndsOf(row)) {
      json.BeginObject();
      json.String("key", module_.name(module_.key(id)));
      json.String("role", module_.role(id) == SignatureRole::kInput ? "input"
                                                                    : "output");
      json.String("name", module_.name(id));
      json.End();
    }
    json.End();
  }

 private:
  absl::Span<const SignatureId> EndsOf(const NameRow& row) const {
    const auto found = ends_.find(row.value);
    if (found == ends_.end()) return {};
    return found->second;
  }

  const Module& module_;
  absl::flat_hash_map<ValueId, std::vector<SignatureId>> ends_;
};

Cells CellsOf(const Module& module, Locator& scopes,
              const SignatureColumn& signatures, const NameRow& row) {
  std::vector<std::string_view> notes;
  if (row.name.empty() &&
      (row.kind != "node" ||
       internal::ModuleAccess::conventions(module).nodes_have_names)) {
    notes.emplace_back("unnamed");
  }
  if (IsPinned(module, row)) notes.emplace_back("pinned");
  if (HasDefault(module, row)) notes.emplace_back("has-default");
  Cells cells = {Escape(row.name),
                 std::string(row.kind),
                 scopes.ScopePath(row.graph),
                 TypeCell(module, row),
                 ShapeText(module, row.type),
                 absl::StrJoin(notes, ",")};
  if (signatures.is_shown()) cells.push_back(signatures.Cell(row));
  return cells;
}

void AddShape(const Module& module, TypeId type, JsonOutput& json) {
  if (!type.valid()) return json.Null("shape");
  const auto& shape = module.type_info(type).shape;
  if (!shape.has_value()) return json.Null("shape");
  json.BeginArray("shape");
  for (const Dim& dim : *shape) {
    if (dim.size.has_value()) {
      json.Number("", *dim.size);
    } else if (dim.symbol.valid()) {
      json.String("", module.name(dim.symbol));
    } else {
      json.Null("");
    }
  }
  json.End();
}

class ListCommand : public Command {
 public:
  CommandHelp Help() const override {
    return {
        "list", "List a model's names, with kind, scope, type and shape",
        "Prints a table on a terminal, and tab-separated rows elsewhere.\n\n"
        "Example:\n  namekeep list model.onnx --interface"};
  }

  void Declare(Arguments& arguments) override {
    arguments.Path("MODEL", path_, "The model to read");
    arguments.Flag("--interface", interface_,
                   "List only the model's inputs and outputs");
    arguments.Flag("--json", json_, "Print the names as JSON");
    input_.Declare(arguments);
  }

  absl::StatusOr<ExitStatus> Run() override {
    NK_ASSIGN_OR_RETURN(const Module module, input_.Read(path_));
    Locator scopes(module);
    const SignatureColumn signatures(module);
    if (json_) {
      PrintJson(module, scopes, signatures);
    } else if (ResultsGoToTerminal()) {
      PrintTable(module, scopes, signatures);
    } else {
      ForEachRow(module, [&](const NameRow& row) {
        PrintResult(WithoutFormulas(absl::StrJoin(
                        CellsOf(module, scopes, signatures, row), "\t")) +
                    "\n");
      });
    }
    return kDone;
  }

 private:
  void ForEachRow(const Module& module,
                  absl::FunctionRef<void(const NameRow&)> visit) const {
    interface_ ? internal::ListInterface(module, visit)
               : internal::ListNames(module, visit);
  }

  void PrintTable(const Module& module, Locator& scopes,
                  const SignatureColumn& signatures) const {
    Cells header = {"NAME", "KIND", "SCOPE", "TYPE", "SHAPE", "NOTES"};
    if (signatures.is_shown()) header.emplace_back("SIGNATURE");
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
    ForEachRow(module, [&](const NameRow& row) {
      measure(CellsOf(module, scopes, signatures, row));
    });
    print(header);
    ForEachRow(module, [&](const NameRow& row) {
      print(CellsOf(module, scopes, signatures, row));
    });
  }

  void PrintJson(const Module& module, Locator& scopes,
                 const SignatureColumn& signatures) const {
    JsonOutput json;
    json.String("path", path_);
    json.BeginArray("names");
    ForEachRow(module, [&](const NameRow& row) {
      json.BeginObject();
      json.String("name", row.name);
      json.String("kind", row.kind);
      json.String("scope", scopes.ScopePath(row.graph));
      json.String("type", TypeCell(module, row));
      AddShape(module, row.type, json);
      json.Bool("pinned", IsPinned(module, row));
      json.Bool("has_default", HasDefault(module, row));
      if (signatures.is_shown()) signatures.AddTo(json, row);
      json.End();
    });
  }

  std::string path_;
  ModelInput input_;
  bool interface_ = false;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeListCommand() {
  return std::make_unique<ListCommand>();
}

}  // namespace namekeep::cli
