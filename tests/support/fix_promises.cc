#include "namekeep/tests/support/fix_promises.h"

#include <algorithm>
#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "gtest/gtest.h"
#include "namekeep/converters/onnx/onnx.h"
#include "namekeep/ir/module.h"
#include "namekeep/testing/status_matchers.h"
#include "namekeep/tests/support/plain_binding.h"

namespace namekeep {
namespace {

using Definition = PlainDefinition;

bool Encloses(const Definition& outer, const Definition& inner) {
  return outer.graph != inner.graph &&
         absl::StartsWith(inner.graph, outer.graph);
}

// Whether `rival` takes the name from `value`. Both are in one vector.
bool Beats(const Definition& rival, const Definition& value) {
  if (&rival == &value || rival.name != value.name || value.is_pinned) {
    return false;
  }
  if (rival.graph != value.graph) return Encloses(rival, value);
  const auto rank = [](const Definition& d) {
    const bool in_main = d.graph == "/";
    return std::tuple(d.is_pinned, in_main && d.is_input,
                      in_main && d.is_output && !d.is_input, d.is_initializer);
  };
  if (rank(rival) != rank(value)) return rank(rival) > rank(value);
  return value.is_initializer ? &rival > &value : &rival < &value;
}

std::string Fix(const std::string& bytes, NameFixOptions options,
                bool& changed) {
  options.bind_in_order = true;  // As the plain model binds.
  Module module = ValueOrDie(ReadOnnxView(bytes));
  changed = ValueOrDie(NameFixPass(options).Run(module)).changed;
  return ValueOrDie(WriteOnnx(module));
}

class Trial {
 public:
  Trial(PlainGraph graph, const NameFixOptions& options)
      : options_(options),
        across_model_(options.unique == Uniqueness::kModel),
        old_graph_(WithoutRebinding(std::move(graph))),
        fixed_(Fix(EncodeModel(old_graph_), options, changed_)),
        new_graph_(DecodeModel(fixed_)),
        before_(BindPlainly(old_graph_)),
        after_(BindPlainly(new_graph_)) {
    for (const Definition& value : after_.definitions) {
      new_names_[value.place] = value.name;
    }
  }

  void ExpectUniqueValueNames() const {
    for (const Definition& a : after_.definitions) {
      EXPECT_NE(a.name, "") << a.place;
      for (const Definition& b : after_.definitions) {
        if (&a == &b || a.name != b.name || b.is_pinned) continue;
        EXPECT_FALSE(a.graph == b.graph || Encloses(a, b) ||
                     (across_model_ && !a.is_pinned))
            << a.place << " and " << b.place;
      }
    }
  }

  void ExpectTheRightValuesKeptTheirNames() const {
    const auto& all = before_.definitions;
    for (const Definition& value : all) {
      const auto any = [&](auto test) {
        return std::any_of(all.begin(), all.end(), test);
      };
      const bool loses =
          value.name.empty() ||
          any([&](const Definition& rival) { return Beats(rival, value); });
      // Across the model, a graph that comes earlier may have kept the name
      // too.
      const bool may_lose = across_model_ && !value.is_pinned &&
                            any([&](const Definition& rival) {
                              return &rival < &value &&
                                     rival.name == value.name &&
                                     new_names_.at(rival.place) == value.name;
                            });
      const bool renamed = new_names_.at(value.place) != value.name;
      EXPECT_TRUE(renamed == loses || (renamed && may_lose)) << value.place;
    }
  }

  void ExpectRightNodeAndGraphNames() const {
    std::set<std::string> anywhere;
    for (const auto& [path, graph] : after_.graphs) {
      const PlainGraph& old = *before_.graphs.at(path);
      EXPECT_TRUE(old.name.empty() ? !graph->name.empty()
                                   : graph->name == old.name)
          << path;
      std::set<std::string> here;
      std::set<std::string> old_here;
      for (size_t i = 0; i < graph->nodes.size(); ++i) {
        const std::string& name = graph->nodes[i].name;
        const std::string was = i < old.nodes.size() ? old.nodes[i].name : "";
        EXPECT_EQ(name.empty(), was.empty() && options_.keep_unnamed)
            << path << i;
        if (name.empty()) continue;
        EXPECT_TRUE((across_model_ ? anywhere : here).insert(name).second)
            << path << i;
        const bool is_first = !was.empty() && old_here.insert(was).second;
        EXPECT_TRUE(!is_first || name == was || (across_model_ && path != "/"))
            << path << i;
      }
    }
  }

  // Returns how many Identity nodes were inserted.
  int ExpectTheSameWiring() const {
    std::map<std::string, std::string> expected = before_.edges;
    int identities = 0;
    for (const auto& [path, old] : before_.graphs) {
      const PlainGraph& graph = *after_.graphs.at(path);
      size_t nodes = old->nodes.size();
      for (size_t i = 0; i < old->outputs.size(); ++i) {
        std::string& target = expected[absl::StrCat(path, "out", i)];
        if (absl::StartsWith(target, path) ||
            absl::StartsWith(target, "undefined") || HasPinnedInterface(path)) {
          continue;
        }
        EXPECT_EQ(graph.nodes.at(nodes).op, "Identity");
        expected[absl::StrCat(path, "n", nodes, ".in0")] = target;
        target = absl::StrCat(path, "n", nodes++, ".out0");
        ++identities;
      }
      EXPECT_EQ(graph.nodes.size(), nodes) << path;
    }
    EXPECT_EQ(after_.edges, expected);
    // So no omitted result was named, and no default parted from its input.
    EXPECT_EQ(after_.definitions.size(),
              before_.definitions.size() + identities);
    return identities;
  }

  void ExpectASecondRunToChangeNothing() const {
    EXPECT_EQ(changed_, fixed_ != EncodeModel(old_graph_));
    bool changed = true;
    EXPECT_EQ(Fix(fixed_, options_, changed), fixed_);
    EXPECT_FALSE(changed);
  }

 private:
  bool HasPinnedInterface(const std::string& path) const {
    for (const auto& [outer_path, outer] : before_.graphs) {
      for (size_t n = 0; n < outer->nodes.size(); ++n) {
        const std::string start = absl::StrCat(outer_path, "n", n, ".r");
        if (absl::StartsWith(path, start) && path.size() == start.size() + 2) {
          return outer->nodes[n].is_custom;
        }
      }
    }
    return false;
  }

  NameFixOptions options_;
  bool across_model_;
  bool changed_ = false;
  PlainGraph old_graph_;
  std::string fixed_;
  PlainGraph new_graph_;
  PlainBinding before_;
  PlainBinding after_;
  std::map<std::string, std::string> new_names_;
};

}  // namespace

int ExpectFixToKeepItsPromises(const PlainGraph& graph,
                               const NameFixOptions& options) {
  const Trial trial(graph, options);
  trial.ExpectUniqueValueNames();
  trial.ExpectTheRightValuesKeptTheirNames();
  trial.ExpectRightNodeAndGraphNames();
  trial.ExpectASecondRunToChangeNothing();
  return trial.ExpectTheSameWiring();
}

}  // namespace namekeep
