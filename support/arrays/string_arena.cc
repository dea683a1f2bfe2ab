#include "namekeep/support/arrays/string_arena.h"

#include <algorithm>
#include <cstddef>

#include "namekeep/support/arrays/array_allocator.h"

namespace namekeep::internal {
namespace {

constexpr size_t kFirstBlockBytes = 1024;
constexpr size_t kMaxDoublings = 14;

}  // namespace

std::string_view StringArena::Copy(std::string_view text) {
  if (text.empty()) return {};
  if (blocks_.empty() ||
      blocks_.back().capacity() - blocks_.back().size() < text.size()) {
    const size_t usual = kFirstBlockBytes
                         << std::min(blocks_.size(), kMaxDoublings);
    blocks_.emplace_back().reserve(std::max(usual, text.size()));
    AdviseHugePages(blocks_.back().data(), blocks_.back().capacity());
  }
  std::vector<char>& block = blocks_.back();
  const char* copy = block.data() + block.size();
  block.insert(block.end(), text.begin(), text.end());
  return {copy, text.size()};
}

}  // namespace namekeep::internal
