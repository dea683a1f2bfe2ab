#ifndef NAMEKEEP_TESTING_CHOICES_H_
#define NAMEKEEP_TESTING_CHOICES_H_

#include <cstddef>
#include <cstdint>
#include <random>
#include <string>
#include <string_view>
#include <vector>

namespace namekeep {

// Turns a fuzzer's bytes into decisions. Once they run out, each is the least.
class Choices {
 public:
  explicit Choices(std::string_view bytes) : rest_(bytes) {}

  bool empty() const { return rest_.empty(); }

  // Both ends are included.
  int64_t Between(int64_t least, int64_t most) {
    if (rest_.empty()) return least;
    const auto byte = static_cast<uint8_t>(rest_.front());
    rest_.remove_prefix(1);
    return least + byte % (most - least + 1);
  }

  bool OneIn(int64_t count) { return Between(1, count) == count; }

  template <typename List>
  auto OneOf(const List& items) {
    return items[static_cast<size_t>(
        Between(0, static_cast<int64_t>(std::size(items)) - 1))];
  }

 private:
  std::string_view rest_;
};

// Always the same.
inline std::vector<std::string> NoiseSeeds(size_t count, size_t bytes) {
  std::mt19937 random(static_cast<uint32_t>(bytes));
  std::vector<std::string> seeds(count, std::string(bytes, '\0'));
  for (std::string& seed : seeds) {
    for (char& byte : seed) byte = static_cast<char>(random());
  }
  return seeds;
}

}  // namespace namekeep

#endif  // NAMEKEEP_TESTING_CHOICES_H_
