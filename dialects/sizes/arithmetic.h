// Arithmetic on sizes, beyond sums and products. Each result is unknown where
// an operand is.

#ifndef NAMEKEEP_DIALECTS_SIZES_ARITHMETIC_H_
#define NAMEKEEP_DIALECTS_SIZES_ARITHMETIC_H_

#include <cstdint>
#include <optional>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "namekeep/dialects/sizes/polynomial.h"

namespace namekeep::dialects {

// A bound that holds whatever the symbols are; absent if none is known.
std::optional<int64_t> LeastOf(Size size);
// Whether `a` is certain to be at least `b`.
bool IsAtLeast(Size a, Size b);
// Whether the two are certain to differ.
bool Differ(Size a, Size b);

// Unknown unless `b` divides `a` whatever the symbols are.
Size ExactQuotient(Size a, Size b);
// Unknown where `b` may be negative.
Size FloorDiv(Size a, Size b);
inline Size CeilDiv(Size a, Size b) { return FloorDiv(a + b - 1, b); }
Size Min(Size a, Size b);
Size Max(Size a, Size b);
// Of two that are equal, or of which one is 1.
Size Broadcast(Size a, Size b);

void ForEachSymbol(Size size, absl::FunctionRef<void(const Atom&)> visit);

// By symbol, or by a whole expression.
using Replacements = absl::flat_hash_map<const Polynomial*, Size>;
Size Replaced(Size size, const Replacements& replacements);
// With each edited axis at that many times its old size.
Size AtOldSizes(Size size, int64_t times = 1);

}  // namespace namekeep::dialects

#endif  // NAMEKEEP_DIALECTS_SIZES_ARITHMETIC_H_
