#include "namekeep/tests/support/plain_binding.h"

#include <climits>
#include <cstddef>
#include <utility>

#include "absl/strings/str_cat.h"

namespace namekeep {
namespace {

using absl::StrCat;

// The graphs around a read, innermost first, and the time of the read in each.
using Position = std::vector<std::pair<std::string, int>>;

void Define(const PlainGraph& graph, const std::string& path, bool pinned,
            std::vector<PlainDefinition>& all) {
  const size_t first = all.size();
  for (size_t i = 0; i < graph.inputs.size(); ++i) {
    all.push_back({StrCat(path, "in", i), path, graph.inputs[i], -1, true,
                   false, false, pinned && !graph.inputs[i].empty()});
  }
  for (size_t i = 0; i < graph.initializers.size(); ++i) {
    const std::string& name = graph.initializers[i];
    size_t input = 0;
    while (input < graph.inputs.size() &&
           (name.empty() || graph.inputs[input] != name)) {
      ++input;
    }
    if (input < graph.inputs.size()) {
      all[first + input].is_initializer = true;
    } else {
      all.push_back({StrCat(path, "init", i), path, name, -1, false, true});
    }
  }
  for (size_t n = 0; n < graph.nodes.size(); ++n) {
    for (size_t i = 0; i < graph.nodes[n].outputs.size(); ++i) {
      const std::string& name = graph.nodes[n].outputs[i];
      if (!name.empty()) {
        all.push_back(
            {StrCat(path, "n", n, ".out", i), path, name, static_cast<int>(n)});
      }
    }
  }
}

PlainDefinition* Look(std::vector<PlainDefinition>& all,
                      const Position& position, const std::string& name) {
  PlainDefinition* first_later = nullptr;
  for (const auto& [graph, time] : position) {
    PlainDefinition* latest_earlier = nullptr;
    for (PlainDefinition& definition : all) {
      if (definition.graph != graph || definition.name != name) continue;
      if (definition.time < time) latest_earlier = &definition;
      if (definition.time >= time && first_later == nullptr) {
        first_later = &definition;
      }
    }
    if (latest_earlier != nullptr) return latest_earlier;
  }
  return first_later;
}

void Bind(const PlainGraph& graph, const std::string& path, bool pinned,
          Position position, PlainBinding& binding) {
  binding.graphs[path] = &graph;
  Define(graph, path, pinned, binding.definitions);
  position.insert(position.begin(), {path, 0});
  const auto read = [&](const std::string& place, const std::string& name) {
    PlainDefinition* found =
        name.empty() ? nullptr : Look(binding.definitions, position, name);
    const std::string nothing = name.empty() ? "omitted" : "undefined " + name;
    binding.edges[path + place] = found != nullptr ? found->place : nothing;
    return found;
  };

  for (size_t n = 0; n < graph.nodes.size(); ++n) {
    const PlainNode& node = graph.nodes[n];
    position.front().second = static_cast<int>(n);
    for (size_t i = 0; i < node.inputs.size(); ++i) {
      read(StrCat("n", n, ".in", i), node.inputs[i]);
    }
    for (size_t i = 0; i < node.regions.size(); ++i) {
      Bind(node.regions[i], StrCat(path, "n", n, ".r", i, "/"), node.is_custom,
           position, binding);
    }
  }
  position.front().second = INT_MAX;
  for (size_t i = 0; i < graph.outputs.size(); ++i) {
    if (PlainDefinition* found = read(StrCat("out", i), graph.outputs[i])) {
      found->is_output |= found->graph == path;
      found->is_pinned |= pinned;
    }
  }
  for (size_t i = 0; i < graph.value_infos.size(); ++i) {
    read(StrCat("info", i), graph.value_infos[i]);
  }
}

}  // namespace

PlainBinding BindPlainly(const PlainGraph& main) {
  PlainBinding binding;
  Bind(main, "/", false, {}, binding);
  return binding;
}

}  // namespace namekeep
