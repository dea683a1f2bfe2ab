#ifndef NAMEKEEP_MATCHING_MATCHER_CONTENTS_H_
#define NAMEKEEP_MATCHING_MATCHER_CONTENTS_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "namekeep/dialects/quantization.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/name_map.h"
#include "namekeep/passes/text/symbols.h"

namespace namekeep::matching {

// Fingerprints of all that a module's entities hold beside names and edges.
// They can be compared between modules. In a type, all symbols count as alike.
class Contents {
 public:
  // All counts as if `symbols` had been applied.
  explicit Contents(const Module& module, Respelling symbols = {})
      : module_(module), symbols_(std::move(symbols)) {}

  const Module& module() const { return module_; }

  const QuantizationAnalysis& quantization() {
    if (!quantization_.has_value()) quantization_.emplace(module_);
    return *quantization_;
  }

  const Respelling& symbols() const { return symbols_; }
  // It lasts until the next call.
  std::string_view KindOf(NodeId node) {
    if (symbols_.table.empty()) return module_.kind(node);
    return kind_ = internal::RespelledKind(symbols_, module_.kind(node));
  }

  uint64_t Of(TypeId type);
  // Its type and elements, however the file stores them.
  uint64_t Of(TensorId tensor);
  // Its name and value. 0 for one that only states the default.
  uint64_t Of(NodeId node, AttributeId attribute);
  // Its kind, attributes in any order, and the number of its regions.
  uint64_t Of(NodeId node);

  // A value's quantisation, and what the file says and the IR does not.
  uint64_t Details(Holder holder);

  // These take a value with data, or a constant node's result.
  TensorId TensorOf(ValueId constant) const;
  TypeId TypeOf(ValueId constant) const;
  uint64_t DataOf(ValueId constant);

  // Whether Of has found that its elements cannot be read.
  bool IsUnread(TensorId tensor) const { return unread_.contains(tensor); }
  // How many of the tensors so far could not be read, and why the first.
  size_t unread_count() const { return unread_.size(); }
  const std::string& why_unread() const { return why_unread_; }

 private:
  uint64_t BytesOf(TensorId tensor);
  uint64_t OfQuantization(TypeId type);
  // For bytes that last as long as the module, which many tensors may share.
  uint64_t OfLasting(std::string_view bytes);

  const Module& module_;
  Respelling symbols_;
  std::string kind_;
  std::optional<QuantizationAnalysis> quantization_;
  IdVector<TypeId, uint64_t> types_;
  IdVector<TypeId, uint64_t> quantizations_;
  IdVector<TensorId, uint64_t> bytes_;
  absl::flat_hash_map<std::pair<const void*, size_t>, uint64_t> by_address_;
  absl::flat_hash_set<TensorId> unread_;
  std::string why_unread_;
};

}  // namespace namekeep::matching

#endif  // NAMEKEEP_MATCHING_MATCHER_CONTENTS_H_
