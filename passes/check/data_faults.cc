#include "namekeep/passes/check/data_faults.h"

#include <string>
#include <string_view>

#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "namekeep/ir/locator.h"
#include "namekeep/ir/name_map.h"
#include "namekeep/ir/report/remarks.h"

namespace namekeep::internal {

std::vector<Diagnostic> FindDataFaults(const Module& module) {
  std::vector<Diagnostic> faults;
  const Source* source = module.source();
  if (source == nullptr || source->external_files().empty()) return faults;
  Locator locator(module);
  Holder place(module.main_graph());
  const auto report = [&](std::string_view code, std::string_view name,
                          const absl::Status& status) {
    Diagnostic& fault =
        faults.emplace_back(Note(code, std::string(status.message())));
    fault.severity = Severity::kError;
    fault.name = name;
    fault.places.emplace_back(locator.Locate(place)).label = "at";
    fault.advice = "no runtime can load the model's weights";
  };
  absl::flat_hash_set<std::string_view> seen;
  std::string storage;
  for (const std::string_view location : source->external_files()) {
    if (!seen.insert(location).second) continue;
    const absl::Status status =
        source->ReadExternalFile(location, storage).status();
    if (absl::IsNotFound(status)) {
      report("external-data-missing", location, status);
    }
    if (absl::IsDataLoss(status)) {
      report("external-data-pointer", location, status);
    }
    if (absl::IsPermissionDenied(status)) {
      report("external-data-outside", location, status);
      faults.back().advice =
          "namekeep does not follow it, and onnx.checker rejects it; copy the "
          "file beside the model";
    }
  }
  for (const TensorId tensor : module.tensor_ids()) {
    const absl::Status status = module.TensorBytes(tensor, storage).status();
    place = Holder(tensor);
    if (absl::IsOutOfRange(status)) report("external-data-short", "", status);
  }
  return faults;
}

}  // namespace namekeep::internal
