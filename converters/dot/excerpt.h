#ifndef NAMEKEEP_CONVERTERS_DOT_EXCERPT_H_
#define NAMEKEEP_CONVERTERS_DOT_EXCERPT_H_

#include <cstddef>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"

namespace namekeep::dot_format {

// The part of a module that is drawn.
class Excerpt {
 public:
  // All of it if `around` is empty.
  static absl::StatusOr<Excerpt> Of(const Module& module,
                                    std::string_view around, size_t depth);

  bool Has(NodeId node) const { return is_whole_ || nodes_.GetOrDefault(node); }
  bool Has(ValueId value) const {
    return is_whole_ || values_.GetOrDefault(value);
  }
  bool Has(GraphId graph) const {
    return is_whole_ || graphs_.GetOrDefault(graph);
  }

 private:
  void Add(const Module& module, GraphId graph);
  void Add(const Module& module, ValueId value,
           std::vector<NodeId>& neighbours);

  bool is_whole_ = true;
  IdVector<NodeId, bool> nodes_;
  IdVector<ValueId, bool> values_;
  IdVector<GraphId, bool> graphs_;
};

}  // namespace namekeep::dot_format

#endif  // NAMEKEEP_CONVERTERS_DOT_EXCERPT_H_
