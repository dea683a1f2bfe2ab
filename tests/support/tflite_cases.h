// Awkward TFLite models.

#ifndef NAMEKEEP_TESTS_SUPPORT_TFLITE_CASES_H_
#define NAMEKEEP_TESTS_SUPPORT_TFLITE_CASES_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace namekeep {

// IF in "main", with two branches whose tensors have the same names, and a
// signature.
std::string IfModel();

// Tensors 1 to 3 are one table, called "shared".
std::string SharedTableModel();

// Tensor 1 has no name field, but has a shape, data and scales; the subgraph
// has none either. `unknown` goes in that tensor's slot 20.
std::string NoNameFieldModel(std::optional<int32_t> unknown = std::nullopt);

// Weights, large options and a DISPATCH_OP's code lie outside the FlatBuffer,
// from byte 1024 on, 64 bytes apart.
std::string OutsideDataModel(const char* first_name = "input");

// A chain from "t0" to "t4", with that metadata.
std::string DoublingsWith(const std::map<std::string, std::string>& metadata);

// The data of OfflineMemoryAllocation, for one offset per tensor.
std::string MemoryPlan(const std::vector<int32_t>& offsets);

// Those, and more, by their titles.
std::map<std::string, std::string> TfliteCases();

}  // namespace namekeep

#endif  // NAMEKEEP_TESTS_SUPPORT_TFLITE_CASES_H_
