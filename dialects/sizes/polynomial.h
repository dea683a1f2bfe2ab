// How sizes that are no numbers are stored.

#ifndef NAMEKEEP_DIALECTS_SIZES_POLYNOMIAL_H_
#define NAMEKEEP_DIALECTS_SIZES_POLYNOMIAL_H_

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"
#include "absl/container/node_hash_set.h"
#include "namekeep/dialects/symbolic_size.h"

namespace namekeep::dialects {

using Size = SymbolicSize;
using Sizes = SymbolicShape;
using Integers = std::vector<int64_t>;

class SizePool;

// What a size may depend on, as bits.
enum SizeSource : uint8_t {
  kFromUnnamed = 1 << 0,  // Anything that has no text.
  kFromEdited = 1 << 1,   // An axis whose edit is being checked.
  kFromBatch = 1 << 2,    // One of those that counts samples.
  kFromLost = 1 << 3,     // What could not be followed behind an edit.
};

// A factor that is no number.
struct Atom {
  enum Kind : uint8_t { kSymbol, kQuotient, kMinimum, kMaximum, kBroadcast };

  Kind kind = kSymbol;
  uint8_t sources = 0;
  uint32_t number = 0;  // Atoms are ordered by it.
  uint32_t weight = 1;  // How many atoms it spells.
  std::optional<int64_t> least;
  std::string name;
  std::optional<int64_t> example;  // Of an edited axis, its old size.
  Size left;
  Size right;
};

struct Monomial {
  int64_t coefficient = 0;
  absl::InlinedVector<const Atom*, 2> atoms;  // In order.

  friend bool operator==(const Monomial& a, const Monomial& b) {
    return a.coefficient == b.coefficient && a.atoms == b.atoms;
  }
  template <typename H>
  friend H AbslHashValue(H state, const Monomial& term) {
    return H::combine(std::move(state), term.coefficient, term.atoms);
  }
};

using Monomials = absl::InlinedVector<Monomial, 2>;

struct Polynomial {
  Monomials terms;  // The highest degree first.
  SizePool* pool = nullptr;
  uint8_t sources = 0;
  uint32_t weight = 0;
  // Some tensor has it as a size, so it is not negative.
  mutable bool is_length = false;

  friend bool operator==(const Polynomial& a, const Polynomial& b) {
    return a.terms == b.terms;
  }
  template <typename H>
  friend H AbslHashValue(H state, const Polynomial& sum) {
    return H::combine(std::move(state), sum.terms);
  }
};

// Owns atoms and polynomials, each once, so that equal sizes have one address.
class SizePool {
 public:
  SizePool() = default;
  SizePool(const SizePool&) = delete;
  SizePool& operator=(const SizePool&) = delete;

  Size Symbol(std::string_view name);
  // A size of which nothing is known but that it equals itself.
  Size Fresh(uint8_t sources = 0);
  size_t atom_count() const { return atoms_.size(); }
  // Stands for an edited axis, and is at least 1.
  Size Probe(uint8_t sources, std::optional<int64_t> example);
  Size Apply(Atom::Kind kind, Size left, Size right,
             std::optional<int64_t> least);
  // The terms may be in any order, and repeat.
  Size Sum(Monomials terms);

 private:
  using Key = std::pair<const Polynomial*, int64_t>;

  Size Add(Atom atom);

  std::deque<Atom> atoms_;
  absl::node_hash_set<Polynomial> polynomials_;
  absl::flat_hash_map<std::string_view, Size> symbols_;
  absl::flat_hash_map<std::tuple<Atom::Kind, Key, Key>, Size> applied_;
};

// Whether `a` comes before `b` in a polynomial.
bool Leads(const Monomial& a, const Monomial& b);

// Null unless the size is one atom and no more.
const Atom* AtomOf(Size size);

inline bool IsFrom(Size size, SizeSource source) {
  return size.polynomial() != nullptr &&
         (size.polynomial()->sources & source) != 0;
}

}  // namespace namekeep::dialects

#endif  // NAMEKEEP_DIALECTS_SIZES_POLYNOMIAL_H_
