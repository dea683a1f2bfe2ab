// A slow and plain model of ONNX's names, for tests to judge the real one by.
// It shares no code with the library, and parses with libprotobuf.

#ifndef NAMEKEEP_TESTS_SUPPORT_PLAIN_MODEL_H_
#define NAMEKEEP_TESTS_SUPPORT_PLAIN_MODEL_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"

namespace namekeep {

struct PlainGraph;

struct PlainNode {
  std::string op;
  std::string name;
  bool is_custom = false;  // Its regions' inputs and outputs are pinned.
  std::vector<std::string> inputs;
  std::vector<std::string> outputs;
  std::vector<PlainGraph> regions;
};

struct PlainGraph {
  std::string name;
  std::vector<std::string> inputs;
  std::vector<std::string> initializers;
  std::vector<PlainNode> nodes;
  std::vector<std::string> outputs;
  std::vector<std::string> value_infos;
};

// Nested graphs whose few names clash in every way. The same on every platform.
PlainGraph RandomGraph(uint32_t seed);
// The same, with each choice of a number under a bound left to `below`.
PlainGraph ChosenGraph(absl::FunctionRef<size_t(size_t)> below);

// Without what `fix` does beyond binding by the file's order: of a name that a
// graph defines twice, only one output stays, and no value_info.
PlainGraph WithoutRebinding(PlainGraph graph);

std::string EncodeModel(const PlainGraph& graph);
PlainGraph DecodeModel(std::string_view bytes);

}  // namespace namekeep

#endif  // NAMEKEEP_TESTS_SUPPORT_PLAIN_MODEL_H_
