#include "namekeep/python/native/comparison.h"

#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <optional>
#include <string>
#include <vector>

#include "namekeep/dialects/quantization.h"
#include "namekeep/passes/autoname.h"
#include "namekeep/python/native/results.h"

namespace namekeep::python {
namespace {

std::string NameOf(const Module& module, ValueId value) {
  return std::string(value.valid() ? module.name(value) : "");
}

nb::bytes BytesOf(const std::vector<double>& numbers) {
  return nb::bytes(numbers.data(), numbers.size() * sizeof(double));
}

nb::list PairsOf(const Model& model, const Model& other) {
  nb::list pairs;
  for (const PairedValue& pair :
       WithoutGil([&] { return model.PairValues(other); })) {
    pairs.append(nb::make_tuple(pair.first, pair.second,
                                EvidenceName(pair.evidence), pair.layout.shape,
                                pair.layout.order));
  }
  return pairs;
}

nb::list ScalingsOf(const Model& model) {
  const Module& module = model.module();
  const QuantizationAnalysis analysis(module);
  nb::list scalings;
  for (const ValueId value : module.value_ids()) {
    if (module.is_erased(value) || module.graph(value) != module.main_graph()) {
      continue;
    }
    if (const std::optional<TensorScales> found = analysis.ScalesOf(value)) {
      scalings.append(nb::make_tuple(
          NameOf(module, value), BytesOf(found->scales),
          BytesOf(found->zero_points), found->axis, found->block_size));
    }
  }
  return scalings;
}

// By the names of the nodes' results.
nb::dict PathsOf(const Model& model) {
  const Module& module = model.module();
  const IdVector<NodeId, std::string> paths = ModulePathsOf(module);
  nb::dict by_result;
  for (const NodeId node : module.nodes(module.main_graph())) {
    for (const ValueId result : module.results(node)) {
      by_result[nb::cast(NameOf(module, result))] = paths[node];
    }
  }
  return by_result;
}

}  // namespace

void DefineComparison(nb::module_& module, nb::class_<Model>& type) {
  // Unlike `load`, it makes no copy of the file.
  module.def("map_file", [](const std::string& path) {
    return Require(WithoutGil([&] { return Model::Load(path); }));
  });
  module.def("save_list", [](const std::string& list, const std::string& model,
                             const std::string& path, bool dry_run) {
    OutputOptions options;
    options.dry_run = dry_run;
    Require(
        WithoutGil([&] { return SaveNameList(list, model, path, options); }));
  });
  type.def("pair_values", PairsOf);
  type.def("scalings", ScalingsOf);
  type.def("module_paths", PathsOf);
  type.def("save_page", [](const Model& model, const Model& other,
                           const std::string& comparison,
                           const std::string& path) {
    Require(
        WithoutGil([&] { return model.SavePage(other, comparison, path); }));
  });
}

}  // namespace namekeep::python
