#include "namekeep/matching/matcher/merged_dims.h"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "namekeep/matching/matcher/dependents.h"

namespace namekeep::matching {

std::vector<DimId> PartMergedDims(Module& module, const Module& reference,
                                  const Pairing& pairing) {
  IdVector<DimId, DimId> opposite(module.dim_ids().size());
  IdVector<DimId, bool> is_merged(module.dim_ids().size());
  // Inside a model, a size may have several names that are all right.
  for (const ValueId input : module.inputs(module.main_graph())) {
    if (!pairing.values.second(input).valid()) continue;
    ForEachSymbolPair(module, module.type(input), reference,
                      reference.type(pairing.values.second(input)),
                      [&](DimId ours, DimId theirs) {
                        const DimId earlier =
                            std::exchange(opposite[ours], theirs);
                        if (earlier.valid() && earlier != theirs) {
                          is_merged[ours] = true;
                        }
                      });
  }
  absl::flat_hash_map<std::string_view, DimId> by_name;
  std::vector<DimId> merged;
  for (const DimId dim : module.dim_ids()) {
    if (is_merged[dim]) merged.push_back(dim);
    if (module.graph(dim) == module.main_graph()) {
      by_name[module.name(dim)] = dim;
    }
  }
  for (const ValueId value : module.value_ids()) {
    if (module.is_erased(value) || !module.type(value).valid()) continue;
    const std::optional<std::vector<Dim>>& stated =
        module.type_info(module.type(value)).shape;
    const auto is_due = [&](const Dim& dim) {
      return is_merged.GetOrDefault(dim.symbol);
    };
    if (!stated.has_value() ||
        std::none_of(stated->begin(), stated->end(), is_due)) {
      continue;
    }
    Type type = module.type_info(module.type(value));
    const ValueId partner = pairing.values.second(value);
    std::vector<Dim> theirs;
    if (partner.valid() && reference.type(partner).valid()) {
      theirs =
          reference.type_info(reference.type(partner)).shape.value_or(theirs);
    }
    for (size_t i = 0; i < type.shape->size(); ++i) {
      Dim& dim = (*type.shape)[i];
      if (!is_due(dim)) continue;
      dim = Dim();
      if (theirs.size() != type.shape->size() || !theirs[i].symbol.valid()) {
        continue;
      }
      DimId& symbol = by_name[reference.name(theirs[i].symbol)];
      if (!symbol.valid()) {
        symbol = module.AddDim(module.main_graph(),
                               reference.name(theirs[i].symbol));
      }
      dim.symbol = symbol;
    }
    module.SetType(value, module.InternType(type));
  }
  return merged;
}

}  // namespace namekeep::matching
