#include "namekeep/passes/name_generator.h"

#include <cstddef>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "namekeep/support/text/utf8.h"

namespace namekeep {
namespace {

// Many results may borrow from one producer, and must not multiply its length.
constexpr size_t kMaxBorrowedBytes = 256;

std::string_view FirstNonEmpty(std::string_view first,
                               std::string_view second) {
  return first.empty() ? second : first;
}

}  // namespace

std::string DefaultNameGenerator::GenerateNodeName(const Module& module,
                                                   NodeId node) {
  if (module.name_id(node).valid()) return std::string(module.name(node));
  return std::string(
      internal::TruncateUtf8(module.op(node), kMaxBorrowedBytes));
}

std::string DefaultNameGenerator::GenerateValueName(const Module& module,
                                                    ValueId value) {
  if (module.name_id(value).valid()) return std::string(module.name(value));
  const NodeId producer = module.producer(value);
  if (!producer.valid()) {
    const ValueKind kind = module.kind(value);
    if (kind == ValueKind::kVariable) return "variable";
    if (kind == ValueKind::kScratch) return "scratch";
    return kind == ValueKind::kInput ? "input" : "initializer";
  }
  const std::string_view stem =
      FirstNonEmpty(module.name(producer), module.op(producer));
  return absl::StrCat(internal::TruncateUtf8(stem, kMaxBorrowedBytes),
                      "_output_", module.result_index(value));
}

std::string SimpleNameGenerator::GenerateNodeName(const Module& module,
                                                  NodeId node) {
  return std::string(FirstNonEmpty(module.name(node), "node"));
}

std::string SimpleNameGenerator::GenerateValueName(const Module& module,
                                                   ValueId value) {
  return std::string(FirstNonEmpty(module.name(value), "v"));
}

}  // namespace namekeep
