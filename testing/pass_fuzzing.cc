#include "namekeep/testing/pass_fuzzing.h"

#include <cstddef>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "namekeep/converters/names/map_file.h"
#include "namekeep/converters/onnx/onnx.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/map_recorder.h"
#include "namekeep/ir/walk.h"
#include "namekeep/passes/name_check.h"
#include "namekeep/passes/name_fix.h"
#include "namekeep/passes/pipeline.h"
#include "namekeep/passes/topological_sort.h"
#include "namekeep/support/status_macros.h"

namespace namekeep {
namespace {

using KindAndName = std::pair<HolderKind, std::string>;

// Each node's kind and name, and the names in each slot, in order.
std::vector<std::string_view> OutlineOf(const Module& module) {
  std::vector<std::string_view> outline;
  const auto add = [&](absl::Span<const ValueId> values) {
    for (const ValueId value : values) {
      outline.push_back(value.valid() ? module.name(value) : "");
    }
    outline.emplace_back(";");
  };
  for (const WalkStep& step : Walk(module)) {
    if (step.event == WalkStep::kEnterGraph) {
      add(module.inputs(step.graph));
      add(module.outputs(step.graph));
    } else if (step.event == WalkStep::kEnterNode) {
      outline.push_back(module.kind(step.node));
      outline.push_back(module.name(step.node));
      add(module.operands(step.node));
      add(module.results(step.node));
    }
  }
  return outline;
}

// Of the values and nodes outside functions.
std::set<KindAndName> NamesOf(const Module& module) {
  std::set<KindAndName> names;
  for (const WalkStep& step : Walk(module, module.main_graph())) {
    if (step.event == WalkStep::kEnterNode) {
      names.emplace(HolderKind::kNode, module.name(step.node));
    } else if (step.event == WalkStep::kEnterGraph) {
      ForEachDefinition(module, step.graph, [&](ValueId value) {
        names.emplace(HolderKind::kValue, module.name(value));
      });
    }
  }
  return names;
}

absl::Status CheckMap(const StoredMap& map, const Module& before,
                      const Module& after) {
  if (map.origin->old_wiring !=
          MapRecorder(before).Finish().origin->old_wiring ||
      map.origin->new_wiring !=
          MapRecorder(after).Finish().origin->new_wiring) {
    return absl::InternalError("the map does not fit its two models");
  }
  std::set<KindAndName> untold = NamesOf(before);
  const std::set<KindAndName> present = NamesOf(after);
  absl::Status status;
  const auto follow = [&](HolderKind kind, const std::string& from,
                          const std::string& to) {
    if (untold.erase({kind, from}) > 0 && !to.empty() &&
        present.count({kind, to}) == 0) {
      status.Update(absl::InternalError(
          absl::StrCat("the map leads from ", Quote(from), " to ", Quote(to),
                       ", which the result lacks")));
    }
  };
  for (const std::string& name : map.origin->unchanged_values) {
    follow(HolderKind::kValue, name, name);
  }
  for (const std::string& name : map.origin->unchanged_nodes) {
    follow(HolderKind::kNode, name, name);
  }
  for (const StoredRename& entry : map.renames) {
    if (!entry.in_function) follow(*entry.kind, entry.old_name, entry.new_name);
  }
  for (const StoredLoss& loss : map.losses) {
    if (!loss.in_function) follow(loss.kind, loss.old_name, loss.merged_into);
  }
  for (const auto& [kind, name] : untold) {
    if (name.empty()) continue;
    status.Update(
        absl::InternalError("the map does not tell of " + Quote(name)));
  }
  return status;
}

bool IsRefusal(const absl::Status& status) {
  return absl::IsInvalidArgument(status) || absl::IsNotFound(status) ||
         absl::IsUnimplemented(status);
}

}  // namespace

absl::StatusOr<bool> CheckPassOn(Pass& pass, std::string_view onnx_model) {
  NK_ASSIGN_OR_RETURN(const Module before, ReadOnnxView(onnx_model));
  NK_ASSIGN_OR_RETURN(Module module, ReadOnnxView(onnx_model));
  const MapRecorder recorder(module);
  const absl::Status ran = RunChecked(pass, module).status();
  if (IsRefusal(ran)) return false;
  NK_RETURN_IF_ERROR(ran);
  NK_ASSIGN_OR_RETURN(const PassResult sorted,
                      TopologicalSortPass().Run(module));
  if (sorted.changed) {
    return absl::InternalError("a node now comes before one that it reads");
  }
  NameFixOptions options;
  options.keep_unnamed = true;
  NameFixPass fix(options);
  NK_RETURN_IF_ERROR(RunChecked(fix, module).status());

  NK_ASSIGN_OR_RETURN(std::string bytes, WriteOnnx(module));
  NK_ASSIGN_OR_RETURN(const Module after, ReadOnnx(std::move(bytes)));
  if (OutlineOf(after) != OutlineOf(module)) {
    return absl::InternalError(
        "the result reads back with other nodes or names");
  }
  NameCheck check(after);
  for (size_t fault = 0; fault < check.fault_count(); ++fault) {
    if (check.severity(fault) != Severity::kError) continue;
    return absl::InternalError("the result has a fault: " +
                               FormatDiagnostic(check.Describe(fault)));
  }
  std::string json;
  NK_RETURN_IF_ERROR(PrintNameMap(
      recorder.Finish(), [&](std::string_view piece) { json += piece; }));
  NK_ASSIGN_OR_RETURN(const MapReadResult saved, ParseNameMap(json));
  NK_RETURN_IF_ERROR(CheckMap(saved.map, before, after));
  return true;
}

}  // namespace namekeep
