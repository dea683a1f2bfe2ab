// It first settles who keeps each name, so that no new name takes an innocent
// one. Then it renames the others in onnx-ir's order and with its counters,
// which NameFixPass does not share.

#include "namekeep/python/native/onnx_ir_names.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/container/inlined_vector.h"
#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "namekeep/python/native/results.h"

namespace namekeep::python {
namespace {

// Deeper than onnx-ir can go, and an end for a graph that contains itself.
constexpr size_t kMaxDepth = 1000;

struct Name {
  bool operator==(const Name& other) const {
    return hash == other.hash &&
           (text.is(other.text) || text.equal(other.text));
  }
  template <typename H>
  friend H AbslHashValue(H state, const Name& name) {
    return H::combine(std::move(state), name.hash);
  }

  nb::handle text;
  Py_hash_t hash;
};

struct Scope {
  // A node or a value that needs a new name, or else a subgraph.
  struct Work {
    nb::object holder;
    bool is_node = false;
    Scope* inner = nullptr;
  };

  nb::object graph;
  // Numbered in preorder, those that it encloses are start + 1 to end - 1.
  size_t start = 0;
  size_t end = 0;
  absl::flat_hash_set<Name> node_names;
  std::vector<Name> value_names;  // Left empty for the root.
  std::vector<Work> work;
};

nb::object Get(nb::handle object, const nb::str& attribute) {
  return InInterpreter([&] { return nb::getattr(object, attribute); });
}

class Repair {
 public:
  Repair(nb::handle shapes, nb::handle generator)
      : shapes_(shapes), generator_(generator) {}

  bool Run(nb::handle graph) {
    Scope& root = scopes_.emplace_back();
    root.graph = nb::borrow(graph);
    Survey(root, 0);
    if (has_faults_) Rename(root);
    return has_faults_;
  }

 private:
  nb::object Ask(const char* question, nb::handle about) const {
    return Call(nb::getattr(shapes_, question), about);
  }

  // The tables only borrow: to let go of the strings in their order would miss
  // the cache for each.
  Name Keep(nb::object text) {
    const nb::handle kept = texts_.emplace_back(std::move(text));
    return {kept, nb::hash(kept)};
  }

  void Survey(Scope& scope, size_t depth) {
    if (depth > kMaxDepth) {
      Require(absl::InvalidArgumentError("subgraphs nest more than 1000 deep"));
    }
    scope.start = scope_count_++;
    const nb::list nodes(Ask("nodes", scope.graph));
    scope.node_names.reserve(nodes.size());
    if (depth == 0) visible_.reserve(nodes.size());
    for (const nb::handle value : Ask("ends", scope.graph)) Claim(value, scope);
    for (const nb::handle node : nodes) SurveyNode(node, scope);
    for (const Scope::Work& work : scope.work) {
      if (work.inner != nullptr) Survey(*work.inner, depth + 1);
    }
    scope.end = scope_count_;
    Close(scope);
  }

  void SurveyNode(nb::handle node, Scope& scope) {
    nb::object name = Get(node, name_);
    if (!nb::bool_(name) ||
        !scope.node_names.insert(Keep(std::move(name))).second) {
      Lose(node, /*is_node=*/true, scope);
    }
    for (const nb::handle value : nb::tuple(Get(node, inputs_))) {
      if (!value.is_none()) Claim(value, scope);
    }
    for (const nb::handle value : nb::tuple(Get(node, outputs_))) {
      Claim(value, scope);
    }
    for (const auto& [key, attribute] :
         nb::cast<nb::dict>(Get(Get(node, attributes_), data_))) {
      const nb::object type = Get(attribute, type_);
      if (!type.is(graph_type_) && !type.is(graphs_type_)) continue;
      for (const nb::handle graph : Ask("subgraphs", attribute)) {
        scopes_.emplace_back().graph = nb::borrow(graph);
        scope.work.push_back({{}, false, &scopes_.back()});
      }
    }
  }

  // A value's first mention claims its name.
  void Claim(nb::handle value, Scope& scope) {
    nb::object& recent =
        recent_[(reinterpret_cast<uintptr_t>(value.ptr()) >> 4) %
                recent_.size()];
    if (recent.is(value)) return;
    recent = nb::borrow(value);
    nb::object text = Get(value, name_);
    if (nb::bool_(text)) {
      const auto [entry, is_new] =
          visible_.try_emplace(Keep(std::move(text)), value.ptr());
      if (is_new) NoteName(entry->first, scope);
      if (entry->second == value.ptr()) return;
    } else if (!text.is_none() && nb::bool_(Ask("is_omitted", value))) {
      return;
    }
    if (losers_.insert(value.ptr()).second) {
      Lose(value, /*is_node=*/false, scope);
    }
  }

  void Lose(nb::handle holder, bool is_node, Scope& scope) {
    has_faults_ = true;
    scope.work.push_back({nb::borrow(holder), is_node, nullptr});
  }

  void NoteName(const Name& name, Scope& scope) {
    if (scope.start == 0) return;
    scope.value_names.push_back(name);
    auto& scopes = scopes_of_[name];
    scopes.insert(std::upper_bound(scopes.begin(), scopes.end(), scope.start),
                  scope.start);
  }

  void Close(const Scope& scope) {
    for (const Name& name : scope.value_names) visible_.erase(name);
  }

  bool IsWithin(const Name& name, const Scope& scope) const {
    const auto found = scopes_of_.find(name);
    if (found == scopes_of_.end()) return false;
    const auto* first = std::lower_bound(found->second.begin(),
                                         found->second.end(), scope.start);
    return first != found->second.end() && *first < scope.end;
  }

  void Rename(Scope& scope) {
    for (const Name& name : scope.value_names) visible_.try_emplace(name);
    for (const Scope::Work& work : scope.work) {
      if (work.inner != nullptr) {
        Rename(*work.inner);
      } else if (work.is_node) {
        GiveName(work, [&](const Name& name) {
          return scope.node_names.insert(name).second;
        });
      } else {
        GiveName(work, [&](const Name& name) {
          if (IsWithin(name, scope) || !visible_.try_emplace(name).second) {
            return false;
          }
          NoteName(name, scope);
          return true;
        });
      }
    }
    Close(scope);
  }

  // onnx-ir's setter re-keys an initializer.
  template <typename Take>
  void GiveName(const Scope::Work& work, const Take& take) {
    const nb::object wish =
        generator_.is_none()
            ? Get(work.holder, name_)
            : Call(Get(generator_,
                       work.is_node ? generate_node_ : generate_value_),
                   work.holder);
    const Name stem =
        Keep(nb::bool_(wish) ? wish : nb::str(work.is_node ? "node" : "v"));
    Name name = stem;
    while (!take(name)) {
      const size_t suffix =
          ++(work.is_node ? node_suffixes_ : value_suffixes_)[stem];
      name = Keep(stem.text + nb::str(absl::StrCat("_", suffix).c_str()));
    }
    InInterpreter([&] { nb::setattr(work.holder, public_name_, name.text); });
  }

  static nb::str Interned(const char* text) {
    return nb::steal<nb::str>(PyUnicode_InternFromString(text));
  }

  nb::handle shapes_;
  nb::handle generator_;
  const nb::object graph_type_ = shapes_.attr("GRAPH");
  const nb::object graphs_type_ = shapes_.attr("GRAPHS");
  const nb::str public_name_ = Interned("name");
  const nb::str name_ = shapes_.attr("NAME");
  const nb::str inputs_ = shapes_.attr("INPUTS");
  const nb::str outputs_ = shapes_.attr("OUTPUTS");
  const nb::str attributes_ = shapes_.attr("ATTRIBUTES");
  const nb::str data_ = Interned("data");
  const nb::str type_ = Interned("type");
  const nb::str generate_node_ = Interned("generate_node_name");
  const nb::str generate_value_ = Interned("generate_value_name");

  std::deque<nb::object> texts_;
  std::deque<Scope> scopes_;
  size_t scope_count_ = 0;
  bool has_faults_ = false;
  // The value names of the open graphs, and who keeps each. The pointers are
  // only compared.
  absl::flat_hash_map<Name, const PyObject*> visible_;
  absl::flat_hash_set<const PyObject*> losers_;
  // Most inputs were defined just before, and need no second look.
  std::array<nb::object, 251> recent_;
  // The subgraphs that have each value name, in order.
  absl::flat_hash_map<Name, absl::InlinedVector<size_t, 1>> scopes_of_;
  absl::flat_hash_map<Name, size_t> node_suffixes_;
  absl::flat_hash_map<Name, size_t> value_suffixes_;
};

}  // namespace

bool FixOnnxIrNames(nb::handle root, nb::handle shapes, nb::handle generator) {
  return Repair(shapes, generator).Run(root);
}

}  // namespace namekeep::python
