// The sanitizers' builds must be able to see a reference outlive a rehash.

#include "absl/base/config.h"
#include "absl/container/flat_hash_map.h"
#include "gtest/gtest.h"

#ifdef ABSL_HAVE_ADDRESS_SANITIZER
namespace namekeep::hash_tables_test {
namespace {

// The table has room, so it would never move by itself.
int ReadAcrossInsertions() {
  absl::flat_hash_map<int, int> table;
  for (int key = 0; key < 8; ++key) table[key] = key;
  const int& kept = table[0];
  for (int key = 8; key < 12; ++key) table[key] = key;
  return kept;
}

TEST(HashTables, AReferenceThatIsKeptAcrossInsertionsIsReported) {
  EXPECT_DEATH(EXPECT_EQ(ReadAcrossInsertions(), 0), "heap-use-after-free");
}

}  // namespace
}  // namespace namekeep::hash_tables_test
#endif
