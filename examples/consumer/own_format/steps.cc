// Usage: own_format IN OUT PASSES
// Runs passes on a model of any format, among them a toy one. Each of its lines
// is "in NAME", "out NAME" or "OPERATOR RESULT OPERAND...".

#include <iostream>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "namekeep/api/json.h"
#include "namekeep/api/model.h"
#include "namekeep/converters/format.h"
#include "namekeep/converters/formats.h"
#include "namekeep/ir/escape.h"
#include "namekeep/ir/module.h"

namespace {

using namekeep::Module;
using namekeep::ValueId;

absl::StatusOr<Module> ReadSteps(const namekeep::ModelFile& file,
                                 const namekeep::FormatOptions& /*options*/) {
  namekeep::NamingRules rules;
  rules.nodes_have_names = false;
  Module module(rules);
  const namekeep::GraphId graph = module.main_graph();
  std::map<std::string_view, ValueId> latest;
  for (const std::string_view line :
       absl::StrSplit(file.bytes, '\n', absl::SkipEmpty())) {
    const std::vector<std::string_view> words = absl::StrSplit(line, ' ');
    std::vector<ValueId> reads;
    for (size_t i = words[0] == "out" ? 1 : 2; i < words.size(); ++i) {
      reads.push_back(latest[words[i]]);
      if (!reads.back().valid()) {
        return absl::InvalidArgumentError("nothing defines " +
                                          namekeep::Quote(words[i]));
      }
    }
    if (words.size() < 2) {
      return absl::InvalidArgumentError(namekeep::Quote(line) +
                                        " lacks a name");
    }
    if (words[0] == "in") {
      latest[words[1]] = module.AddInput(graph, words[1]);
    } else if (words[0] == "out") {
      module.AddOutput(graph, reads[0]);
    } else {
      const ValueId result = module.results(
          module.AddNode(graph, absl::StrCat("steps::", words[0]), reads))[0];
      module.SetName(result, words[1]);
      latest[words[1]] = result;
    }
  }
  return module;
}

absl::StatusOr<namekeep::EncodedModel> EncodeSteps(
    const Module& module, const namekeep::FormatOptions& /*options*/) {
  for (const ValueId value : module.value_ids()) {
    if (module.name(value).find_first_of(" \n") != std::string_view::npos) {
      return absl::InvalidArgumentError("a step cannot hold the name " +
                                        namekeep::Quote(module.name(value)));
    }
  }
  return namekeep::EncodedModel{[&module](namekeep::PieceSink sink) {
    const namekeep::GraphId graph = module.main_graph();
    for (const ValueId input : module.inputs(graph)) {
      sink(absl::StrCat("in ", module.name(input), "\n"));
    }
    for (const namekeep::NodeId node : module.nodes(graph)) {
      sink(absl::StrCat(module.op(node), " ",
                        module.name(module.results(node)[0])));
      for (const ValueId read : module.operands(node)) {
        sink(absl::StrCat(" ", module.name(read)));
      }
      sink("\n");
    }
    for (const ValueId output : module.outputs(graph)) {
      sink(absl::StrCat("out ", module.name(output), "\n"));
    }
    return std::vector<namekeep::Diagnostic>();
  }};
}

absl::Status Run(const std::string& from, const std::string& to,
                 std::string_view pipeline) {
  namekeep::Format steps;
  steps.name = steps.title = "steps";
  steps.extensions = {".steps"};
  steps.read = ReadSteps;
  steps.encode = EncodeSteps;
  if (absl::Status added = namekeep::AddFormat(std::move(steps)); !added.ok()) {
    return added;
  }

  const auto passes = namekeep::ParsePipeline(pipeline);
  if (!passes.ok()) return passes.status();
  absl::StatusOr<namekeep::Model> model = namekeep::Model::Load(from);
  if (!model.ok()) return model.status();
  const auto report = model->RunPipeline(*passes);
  if (!report.ok()) return report.status();
  namekeep::SaveOptions options;
  options.converts = true;
  const auto saved = model->Save(to, options);
  if (saved.ok()) std::cout << namekeep::ToJson(*report, *saved);
  return saved.status();
}

}  // namespace

int main(int argc, char** argv) {
  const absl::Status status =
      argc == 4 ? Run(argv[1], argv[2], argv[3])
                : absl::InvalidArgumentError("Usage: own_format IN OUT PASSES");
  if (!status.ok()) std::cerr << status.message() << "\n";
  return status.ok() ? 0 : 2;
}
