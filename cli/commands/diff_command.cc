#include <algorithm>
#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "namekeep/cli/arguments/destination.h"
#include "namekeep/cli/arguments/map_arguments.h"
#include "namekeep/cli/arguments/model_input.h"
#include "namekeep/cli/commands/commands.h"
#include "namekeep/cli/files/delivery.h"
#include "namekeep/cli/reports/console.h"
#include "namekeep/cli/reports/json_output.h"
#include "namekeep/cli/reports/rename_report.h"
#include "namekeep/ir/diagnostic.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/locator.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/name_map.h"
#include "namekeep/ir/names/holders.h"
#include "namekeep/matching/diff.h"
#include "namekeep/support/status_macros.h"

namespace namekeep::cli {
namespace {

// One of the two models, and how its holders are shown.
struct Side {
  explicit Side(const Module& model) : module(model), locator(model) {}

  std::string_view Name(Holder holder) const {
    return module.names().text(internal::NameOf(module, holder));
  }
  std::string Shown(Holder holder) const {
    return Name(holder).empty() ? "(unnamed)" : Quote(Name(holder));
  }
  std::string Describe(Holder holder) {
    return absl::StrCat(HolderKindName(holder.kind()), " ", Shown(holder),
                        " at ", locator.Describe(holder));
  }
  void AddPlace(Holder holder, JsonOutput& json) {
    const Diagnostic::Place place = locator.Locate(holder);
    json.String("kind", HolderKindName(holder.kind()));
    json.String("scope", place.scope);
    json.String("detail", place.detail);
  }

  const Module& module;
  Locator locator;
};

template <typename Item, typename Describe>
void PrintList(const std::vector<Item>& items, bool all, std::string_view verb,
               const Describe& describe) {
  const size_t count =
      all ? items.size() : std::min(items.size(), kListedRenames);
  for (size_t i = 0; i < count; ++i) {
    PrintResult(absl::StrCat(verb, " ", describe(items[i]), "\n"));
  }
  PrintLeftOut(items.size() - count);
}

void PrintDiff(const ModuleDiff& diff, Side& a, Side& b, bool all) {
  PrintResult(absl::StrCat(DiffVerdictName(diff.verdict), "\n"));
  PrintList(diff.changed, all, "changed", [&](const ChangedPair& pair) {
    return a.Describe(pair.first) + ": " + pair.what;
  });
  PrintList(diff.removed, all, "removed",
            [&](Holder holder) { return a.Describe(holder); });
  PrintList(diff.added, all, "added",
            [&](Holder holder) { return b.Describe(holder); });
  PrintList(diff.renamed, all, "renamed", [&](const HolderPair& pair) {
    return absl::StrCat(HolderKindName(pair.first.kind()), " ",
                        a.Shown(pair.first), " -> ", b.Shown(pair.second),
                        " at ", a.locator.Describe(pair.first));
  });
}

template <typename Item, typename Add>
void AddList(JsonOutput& json, std::string_view key,
             const std::vector<Item>& items, const Add& add) {
  json.BeginArray(key);
  for (const Item& item : items) {
    json.BeginObject();
    add(item);
    json.End();
  }
  json.End();
}

void PrintJsonDiff(const ModuleDiff& diff, Side& a, Side& b) {
  JsonOutput json;
  json.String("verdict", DiffVerdictName(diff.verdict));
  const auto add_pair = [&](const HolderPair& pair) {
    json.String("old", a.Name(pair.first));
    json.String("new", b.Name(pair.second));
    a.AddPlace(pair.first, json);
  };
  AddList(json, "renames", diff.renamed, add_pair);
  AddList(json, "changed", diff.changed, [&](const ChangedPair& pair) {
    add_pair(pair);
    json.String("what", pair.what);
  });
  const auto add_one_of = [&](Side& side) {
    return [&](Holder holder) {
      json.String("name", side.Name(holder));
      side.AddPlace(holder, json);
    };
  };
  AddList(json, "removed", diff.removed, add_one_of(a));
  AddList(json, "added", diff.added, add_one_of(b));
  json.BeginArray("diagnostics");
  for (const Diagnostic& warning : diff.diagnostics) json.Add(warning);
}

// Leaves `first` its names, which the report is yet to show.
StoredMap MapOf(const ModuleDiff& diff, Module& first, const Module& second) {
  std::vector<NameId> names;
  names.reserve(diff.renamed.size());
  for (const HolderPair& pair : diff.renamed) {
    names.push_back(internal::NameOf(first, pair.first));
  }
  StoredMap map = ApplyDiff(diff, first, second);
  for (size_t i = 0; i < names.size(); ++i) {
    internal::VisitId(diff.renamed[i].first,
                      [&](auto id) { first.SetName(id, names[i]); });
  }
  return map;
}

class DiffCommand : public Command {
 public:
  CommandHelp Help() const override {
    return {"diff", "Compare two models by their structure",
            "The first line is the verdict: identical, names-only, different, "
            "or inconclusive\nwhere data could not be read. The exit status is "
            "0 for identical, else 1.\n\n"
            "Example:\n  namekeep diff model.onnx optimised.onnx"};
  }

  void Declare(Arguments& arguments) override {
    arguments.Path("A", first_path_, "The old model");
    arguments.Path("B", second_path_, "The new model");
    arguments.Flag("--ignore-names", ignores_names_,
                   "Exit with 0 for names-only too");
    map_output_.Declare(arguments);
    arguments.Flag("--all", all_,
                   "List every difference, not just the first few");
    arguments.Flag("--json", json_,
                   "Print the verdict and every difference as JSON");
    input_.Declare(arguments);
  }

  absl::StatusOr<ExitStatus> Run() override {
    NK_RETURN_IF_ERROR(map_output_.Prepare(/*dry_run=*/false));
    NK_ASSIGN_OR_RETURN(Module first, input_.Read(first_path_));
    NK_ASSIGN_OR_RETURN(const Module second, input_.Read(second_path_));
    ShowProgress(first_path_, "comparing");
    const ModuleDiff diff = Diff(first, second);
    const bool saves_map =
        !map_output_.path().empty() && diff.verdict != DiffVerdict::kDifferent;
    if (saves_map) {
      map_output_.Watch(first, /*model_is_replaced=*/false);
      NK_RETURN_IF_ERROR(map_output_.Write(MapOf(diff, first, second)));
    }
    Delivery delivery(&map_output_);
    NK_RETURN_IF_ERROR(delivery.Begin([&] {
      Side a(first);
      Side b(second);
      json_ ? PrintJsonDiff(diff, a, b) : PrintDiff(diff, a, b, all_);
    }));
    delivery.Finish(saves_map);
    PrintWarnings(first_path_, diff.diagnostics, /*all=*/true);

    std::string summary =
        absl::StrCat(diff.renamed.size(), " renamed, ", diff.changed.size(),
                     " changed, ", diff.removed.size(), " removed and ",
                     diff.added.size(), " added in ", Escape(second_path_));
    if (!map_output_.path().empty()) {
      summary +=
          "; " + (saves_map ? map_output_.Outcome()
                            : "no map is saved, since more than names differ");
    }
    if (!json_) PrintSummary(first_path_, summary);
    const bool passes =
        diff.verdict == DiffVerdict::kIdentical ||
        (ignores_names_ && diff.verdict == DiffVerdict::kNamesOnly);
    return passes ? kDone : kFaultsFound;
  }

 private:
  std::string first_path_;
  std::string second_path_;
  ModelInput input_;
  MapOutput map_output_;
  bool ignores_names_ = false;
  bool all_ = false;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> MakeDiffCommand() {
  return std::make_unique<DiffCommand>();
}

}  // namespace namekeep::cli
