#include "namekeep/tests/support/plain_model.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdlib>
#include <map>
#include <random>
#include <utility>

#include "absl/functional/function_ref.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "google/protobuf/unknown_field_set.h"
#include "namekeep/tests/support/onnx_bytes.h"

namespace namekeep {
namespace {

namespace bytes = onnx_bytes;
using Strings = std::vector<std::string>;

class Generator {
 public:
  explicit Generator(absl::FunctionRef<size_t(size_t)> below)
      : below_(below), pool_size_(3 + Below(kPool.size() - 2)) {}

  PlainGraph Graph(int depth) {
    PlainGraph graph;
    graph.name = Below(4) == 0 ? "" : "g";
    graph.inputs = Names(Below(3), 12);
    graph.initializers = Names(Below(3), 12);
    // Inputs and defaults that do not pair up are past repair, and tested
    // apart.
    for (std::string& name : graph.initializers) {
      const auto inputs =
          std::count(graph.inputs.begin(), graph.inputs.end(), name);
      if (inputs > 0 && inputs + std::count(graph.initializers.begin(),
                                            graph.initializers.end(), name) >
                            2) {
        name = "";
      }
    }
    for (size_t count = Below(6); count > 0; --count) {
      graph.nodes.push_back(Node(depth));
    }
    graph.outputs = Names(1 + Below(2), 0);
    graph.value_infos = Names(Below(3), 0);
    return graph;
  }

 private:
  static constexpr std::array<const char*, 14> kPool = {"x",
                                                        "x_1",
                                                        "y",
                                                        "x_2",
                                                        "x_1_1",
                                                        "Op",
                                                        "Op_1",
                                                        "input",
                                                        "\xff",
                                                        "a/b:0",
                                                        "Identity_output_0",
                                                        "p",
                                                        "q",
                                                        "r"};

  size_t Below(size_t bound) { return below_(bound); }

  Strings Names(size_t count, size_t one_empty_in) {
    Strings names(count);
    for (std::string& name : names) {
      if (one_empty_in == 0 || Below(one_empty_in) != 0) {
        name = kPool[Below(pool_size_)];
      }
    }
    return names;
  }

  PlainNode Node(int depth) {
    PlainNode node;
    node.op = "Op";
    node.name = Names(1, 3).front();
    node.inputs = Names(Below(3), 6);
    node.outputs = Names(1 + Below(2), 6);
    if (depth < 4 && Below(4) == 0) {
      node.is_custom = Below(5) == 0;
      for (size_t count = 1 + Below(2); count > 0; --count) {
        node.regions.push_back(Graph(depth + 1));
      }
    }
    return node;
  }

  absl::FunctionRef<size_t(size_t)> below_;
  size_t pool_size_;
};

std::string Joined(const Strings& names) {
  return absl::StrJoin(names, " ",
                       [](std::string* out, const std::string& name) {
                         *out += name.empty() ? "-" : name;
                       });
}

std::string EncodeGraph(const PlainGraph& graph) {
  std::string body;
  for (const PlainNode& node : graph.nodes) {
    std::string more;
    for (size_t i = 0; i < node.regions.size(); ++i) {
      more += bytes::Subgraph(absl::StrCat("region", i),
                              EncodeGraph(node.regions[i]));
    }
    if (node.is_custom) more += bytes::Domain("custom");
    body += bytes::Node(node.op, Joined(node.inputs), Joined(node.outputs),
                        node.name, more);
  }
  for (const std::string& name : graph.initializers) {
    body += bytes::Initializer(name);
  }
  for (const std::string& name : graph.value_infos) {
    body += bytes::ValueInfo(name);
  }
  return bytes::Graph(graph.name, Joined(graph.inputs), Joined(graph.outputs),
                      body);
}

Strings All(std::string_view message, int number) {
  google::protobuf::UnknownFieldSet fields;
  if (!fields.ParseFromString(message)) std::abort();
  Strings found;
  for (int i = 0; i < fields.field_count(); ++i) {
    if (fields.field(i).number() == number) {
      found.emplace_back(fields.field(i).length_delimited());
    }
  }
  return found;
}

std::string Last(std::string_view message, int number) {
  const Strings found = All(message, number);
  return found.empty() ? "" : found.back();
}

Strings NamesIn(std::string_view message, int list_number, int name_number) {
  Strings names = All(message, list_number);
  for (std::string& entry : names) entry = Last(entry, name_number);
  return names;
}

PlainGraph DecodeGraph(std::string_view message) {
  PlainGraph graph = {Last(message, 2),        NamesIn(message, 11, 1),
                      NamesIn(message, 5, 8),  {},
                      NamesIn(message, 12, 1), NamesIn(message, 13, 1)};
  for (const std::string& node : All(message, 1)) {
    graph.nodes.push_back({Last(node, 4),
                           Last(node, 3),
                           !Last(node, 7).empty(),
                           All(node, 1),
                           All(node, 2),
                           {}});
    for (const std::string& region : NamesIn(node, 5, 6)) {
      graph.nodes.back().regions.push_back(DecodeGraph(region));
    }
  }
  return graph;
}

}  // namespace

PlainGraph ChosenGraph(absl::FunctionRef<size_t(size_t)> below) {
  return Generator(below).Graph(0);
}

PlainGraph RandomGraph(uint32_t seed) {
  std::mt19937 random(seed);
  return ChosenGraph([&](size_t bound) { return random() % bound; });
}

PlainGraph WithoutRebinding(PlainGraph graph) {
  std::map<std::string, int> definitions;
  for (const std::string& name : graph.inputs) ++definitions[name];
  for (const std::string& name : graph.initializers) ++definitions[name];
  for (PlainNode& node : graph.nodes) {
    for (const std::string& name : node.outputs) ++definitions[name];
    for (PlainGraph& region : node.regions) {
      region = WithoutRebinding(std::move(region));
    }
  }
  for (std::string& name : std::exchange(graph.outputs, {})) {
    if (definitions[name] < 2 ||
        std::count(graph.outputs.begin(), graph.outputs.end(), name) == 0) {
      graph.outputs.push_back(std::move(name));
    }
  }
  for (std::string& name : std::exchange(graph.value_infos, {})) {
    if (definitions[name] < 2) graph.value_infos.push_back(std::move(name));
  }
  return graph;
}

std::string EncodeModel(const PlainGraph& graph) {
  return bytes::ModelOf(EncodeGraph(graph));
}

PlainGraph DecodeModel(std::string_view bytes) {
  return DecodeGraph(Last(bytes, 7));
}

}  // namespace namekeep
