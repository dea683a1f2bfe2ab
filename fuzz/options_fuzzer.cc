// Runs a naming pass, with options that the first bytes choose, on the model of
// any format that the rest hold.
// It requires that with any rules, scopes, kinds and profiles, in each format:
// a refusal changes nothing; else every edge survives writing, no error is
// added, the map leads back, and legalising is one to one and complete.

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "namekeep/converters/netdef/netdef.h"
#include "namekeep/converters/netdef/netdef_text.h"
#include "namekeep/converters/onnx/onnx.h"
#include "namekeep/converters/text/text.h"
#include "namekeep/converters/tflite/tflite.h"
#include "namekeep/fuzz/added_errors.h"
#include "namekeep/fuzz/chosen_options.h"
#include "namekeep/fuzz/fuzz_target.h"
#include "namekeep/fuzz/seed_models.h"
#include "namekeep/ir/diagnostic.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/map_recorder.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/name_map.h"
#include "namekeep/ir/walk.h"
#include "namekeep/passes/anonymize.h"
#include "namekeep/passes/autoname.h"
#include "namekeep/passes/legalize.h"
#include "namekeep/passes/name_check.h"
#include "namekeep/passes/pass.h"
#include "namekeep/passes/rename.h"
#include "namekeep/passes/rename_rules.h"
#include "namekeep/testing/choices.h"
#include "namekeep/tests/support/ir_texts.h"
#include "namekeep/tests/support/tflite_contents.h"

namespace namekeep::fuzz {
namespace {

constexpr size_t kChoiceBytes = 24;

enum Format : uint8_t { kOnnx, kTflite, kNetDef, kIr };

absl::StatusOr<Module> Read(Format format, std::string bytes) {
  if (format == kOnnx) return ReadOnnx(std::move(bytes));
  if (format == kTflite) return ReadTflite(std::move(bytes));
  return format == kNetDef ? ReadNetDef(std::move(bytes)) : ParseIr(bytes);
}

absl::StatusOr<std::string> Write(Format format, const Module& module) {
  if (format == kOnnx) return WriteOnnx(module);
  if (format == kTflite) return WriteTflite(module);
  if (format == kNetDef) return WriteNetDef(module);
  return PrintIr(module);
}

// For each operand and output, the definition that it reads, counted from 1.
std::vector<size_t> Edges(const Module& module) {
  IdVector<ValueId, size_t> numbers(module.value_ids().size());
  size_t count = 0;
  std::vector<ValueId> reads;
  const auto add = [&](absl::Span<const ValueId> values) {
    reads.insert(reads.end(), values.begin(), values.end());
  };
  for (const WalkStep& step : Walk(module)) {
    if (step.event == WalkStep::kEnterGraph) {
      ForEachDefinition(module, step.graph,
                        [&](ValueId value) { numbers[value] = ++count; });
      add(module.outputs(step.graph));
    } else if (step.event == WalkStep::kEnterNode) {
      add(module.operands(step.node));
    }
  }
  std::vector<size_t> edges;
  edges.reserve(reads.size());
  for (const ValueId value : reads) {
    edges.push_back(numbers.GetOrDefault(value));
  }
  return edges;
}

class Trial {
 public:
  Trial(Format format, Module module)
      : format_(format), module_(std::move(module)) {}

  void Run(Choices& choices) {
    switch (choices.Between(0, 5)) {
      case 0:
        return Legalize(ChosenLegalizeOptions(choices));
      case 1:
        Judge(AnonymizePass(ChosenAnonymizeOptions(choices)));
        return;
      case 2:
        Judge(AutonamePass());
        return;
      default:
        Judge(RenamePass(ChosenRenameOptions(module_, choices)));
    }
  }

 private:
  // Absent if the pass refuses.
  std::optional<PassResult> Judge(Pass&& pass) {
    const uint64_t revision = module_.revision();
    const std::vector<std::string> old_names =
        NamesOf(module_, HolderKind::kValue);
    const std::vector<size_t> edges = Edges(module_);
    const size_t node_count = module_.node_ids().size();
    const ErrorWatch errors(module_);
    const MapRecorder recorder(module_);
    absl::StatusOr<PassResult> result = pass.Run(module_);
    if (!result.ok()) {
      Require(module_.revision() == revision, "a refusal changes nothing");
      return std::nullopt;
    }
    const absl::StatusOr<std::string> written = Write(format_, module_);
    // docs/tflite.md says which patches are refused.
    if (format_ == kTflite && !written.ok()) return std::nullopt;
    Module again = Expect(Read(format_, Expect(written, "it can be written")),
                          "the result loads");
    errors.RequireNoneAddedIn(again);
    if (module_.node_ids().size() > node_count) {
      // A rule by position has parted two slots, and no map joins them.
      Require(Edges(again) == Edges(module_), "the new edges are written");
      return *std::move(result);
    }
    Require(Edges(again) == edges, "every edge is kept");

    // Text spells namesakes apart.
    if (format_ == kIr) return *std::move(result);
    RenameOptions undo;
    undo.map = recorder.Finish(result->renames);
    undo.reverse = true;
    Expect(RenamePass(undo).Run(again), "the map can be reversed");
    Require(NamesOf(again, HolderKind::kValue) == old_names,
            "the reversed map gives the old names");
    return *std::move(result);
  }

  void Legalize(const LegalizeOptions& options) {
    CountIllegalNames(options);
    const std::vector<std::string> before =
        NamesOf(module_, HolderKind::kValue);
    const std::optional<PassResult> result = Judge(LegalizePass(options));
    if (!result.has_value()) return;
    const std::vector<std::string> after = NamesOf(module_, HolderKind::kValue);
    std::map<std::string, std::string> origins;
    for (size_t i = 0; i < after.size(); ++i) {
      Require(origins.emplace(after[i], before[i]).first->second == before[i],
              "different names stay different", after[i]);
    }
    Require(!options.kinds.empty() || options.keep_interface ||
                !result->diagnostics.empty() || CountIllegalNames(options) == 0,
            "no illegal name is left in silence");
  }

  size_t CountIllegalNames(const LegalizeOptions& options) const {
    NameCheck check(module_, options.profile);
    for (const Diagnostic& note : check.Notes()) {
      Require(!note.message.empty(), "a note has a message");
    }
    size_t count = 0;
    for (size_t i = 0; i < check.fault_count(); ++i) {
      Require(!check.Describe(i).message.empty(), "a fault has a message");
      for (const Holder holder : check.holders(i)) {
        if (check.code(i) == "illegal-name" && !holder.signature().valid()) {
          ++count;
        }
      }
    }
    return count;
  }

  Format format_;
  Module module_;
};

}  // namespace

void TestOneInput(std::string_view input) {
  if (input.size() < kChoiceBytes) return;
  Choices choices(input.substr(0, kChoiceBytes));
  const auto format = static_cast<Format>(choices.Between(kOnnx, kIr));
  absl::StatusOr<Module> module =
      Read(format, std::string(input.substr(kChoiceBytes)));
  if (module.ok()) Trial(format, *std::move(module)).Run(choices);
}

std::vector<std::string> Seeds() {
  std::array<std::vector<std::string>, kIr + 1> models;
  models[kOnnx] = OnnxSeeds();
  models[kTflite] = TfliteSeeds();
  for (const std::string& net : NetDefTextSeeds()) {
    models[kNetDef].push_back(Expect(
        WriteNetDef(Expect(ReadNetDefText(net), "it loads")), "it is written"));
  }
  models[kIr] = {std::string(PyTorchText()), std::string(ExtendedText())};

  std::vector<std::string> seeds;
  for (size_t format = 0; format < models.size(); ++format) {
    const std::vector<std::string> choices =
        NoiseSeeds(models[format].size(), kChoiceBytes - 1);
    for (size_t i = 0; i < choices.size(); ++i) {
      seeds.push_back(static_cast<char>(format) + choices[i] +
                      models[format][i]);
    }
  }
  return seeds;
}

}  // namespace namekeep::fuzz
