#include "namekeep/dialects/sizes/arithmetic.h"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <numeric>
#include <optional>
#include <utility>

#include "absl/functional/function_ref.h"

namespace namekeep {

namespace dialects {
namespace {

SizePool& PoolOf(Size a, Size b) {
  return *(a.polynomial() != nullptr ? a : b).polynomial()->pool;
}

Monomials TermsOf(Size size) {
  if (size.polynomial() != nullptr) return size.polynomial()->terms;
  return size == 0 ? Monomials() : Monomials{{*size.number(), {}}};
}

bool ByNumber(const Atom* a, const Atom* b) { return a->number < b->number; }

int64_t Floored(int64_t a, int64_t positive) {
  return a / positive - (a % positive < 0 ? 1 : 0);
}

// Takes out what the divisor divides, so that equal quotients look alike.
Size FloorDivByNumber(Size a, int64_t divisor) {
  SizePool& pool = *a.polynomial()->pool;
  Monomials whole;
  Monomials rest;
  int64_t common = divisor;
  for (const Monomial& term : a.polynomial()->terms) {
    const int64_t left = term.coefficient % divisor;
    if (term.atoms.empty()) {
      whole.push_back({Floored(term.coefficient, divisor), {}});
      rest.push_back({left < 0 ? left + divisor : left, {}});
    } else {
      (left == 0 ? whole : rest).push_back(term);
      if (left == 0) whole.back().coefficient /= divisor;
      common = std::gcd(common, term.coefficient);
    }
  }
  for (Monomial& term : rest) term.coefficient /= common;
  divisor /= common;
  const int64_t offset =
      !rest.empty() && rest.back().atoms.empty() ? rest.back().coefficient : 0;
  const Size remainder = pool.Sum(std::move(rest));
  if (remainder.is_unknown()) return {};
  if (remainder.is_number()) return pool.Sum(std::move(whole));
  if (const Atom* inner = AtomOf(remainder - offset);
      inner != nullptr && inner->kind == Atom::kQuotient &&
      inner->right.is_number()) {
    return pool.Sum(std::move(whole)) +
           FloorDiv(inner->left + inner->right * offset,
                    inner->right * divisor);
  }
  std::optional<int64_t> least = LeastOf(remainder);
  if (least.has_value()) least = Floored(*least, divisor);
  return pool.Sum(std::move(whole)) +
         pool.Apply(Atom::kQuotient, remainder, divisor, least);
}

// Whether `a` is the lesser or greater of `b` and something else.
bool IsOfKindWith(Size a, Atom::Kind kind, Size b) {
  const Atom* atom = AtomOf(a);
  return atom != nullptr && atom->kind == kind &&
         (atom->left == b || atom->right == b);
}

// With each symbol replaced by what `value_of` gives.
Size Substitute(Size size,
                absl::FunctionRef<Size(const Atom&, Size)> value_of) {
  if (size.polynomial() == nullptr) return size;
  const auto replaced = [&](const Atom& atom) {
    if (atom.kind == Atom::kSymbol) {
      return value_of(atom, size.polynomial()->pool->Sum({{1, {&atom}}}));
    }
    const auto apply = atom.kind == Atom::kQuotient  ? FloorDiv
                       : atom.kind == Atom::kMinimum ? Min
                       : atom.kind == Atom::kMaximum ? Max
                                                     : Broadcast;
    const Size left = Substitute(atom.left, value_of);
    return apply(left, Substitute(atom.right, value_of));
  };
  Size sum = 0;
  for (const Monomial& term : size.polynomial()->terms) {
    Size product = term.coefficient;
    for (const Atom* atom : term.atoms) product = product * replaced(*atom);
    sum = sum + product;
  }
  return sum;
}

}  // namespace

std::optional<int64_t> LeastOf(Size size) {
  if (size.polynomial() == nullptr) return size.number();
  if (const Atom* atom = AtomOf(size); atom != nullptr && atom->least >= 0) {
    return atom->least;
  }
  Size sum = 0;
  for (const Monomial& term : size.polynomial()->terms) {
    Size product = term.coefficient;
    for (const Atom* atom : term.atoms) {
      const bool grows = term.coefficient > 0 && atom->least.has_value() &&
                         (*atom->least >= 0 || term.atoms.size() == 1);
      product = grows ? product * *atom->least : Size();
      if (!grows) break;
    }
    sum = sum + product;
  }
  if (!size.polynomial()->is_length) return sum.number();
  return std::max<int64_t>(sum.number().value_or(0), 0);
}

bool IsAtLeast(Size a, Size b) {
  if (b.is_number()) {
    return LeastOf(a).has_value() && *LeastOf(a) >= *b.number();
  }
  return LeastOf(a - b).value_or(-1) >= 0 ||
         IsOfKindWith(a, Atom::kMaximum, b) ||
         IsOfKindWith(b, Atom::kMinimum, a);
}

bool Differ(Size a, Size b) {
  if (a.is_number() && b.is_number()) return a != b;
  return a != b && (IsAtLeast(a, b + 1) || IsAtLeast(b, a + 1));
}

Size ExactQuotient(Size a, Size b) {
  constexpr int kMaxSteps = 32;
  if (a.is_unknown() || b.is_unknown() || b == 0) return {};
  if (b == -1) return 0 - a;
  if (a.is_number() && b.is_number()) {
    return *a.number() % *b.number() == 0 ? *a.number() / *b.number() : Size();
  }
  SizePool& pool = PoolOf(a, b);
  const Monomial divisor = TermsOf(b).front();
  Size quotient = 0;
  for (int step = 0; step < kMaxSteps && a != 0 && !a.is_unknown(); ++step) {
    const Monomial lead = TermsOf(a).front();
    if (!std::includes(lead.atoms.begin(), lead.atoms.end(),
                       divisor.atoms.begin(), divisor.atoms.end(), ByNumber) ||
        lead.coefficient % divisor.coefficient != 0) {
      break;
    }
    Monomial part = {lead.coefficient / divisor.coefficient, {}};
    std::set_difference(lead.atoms.begin(), lead.atoms.end(),
                        divisor.atoms.begin(), divisor.atoms.end(),
                        std::back_inserter(part.atoms), ByNumber);
    const Size next = pool.Sum({part});
    quotient = quotient + next;
    a = a - next * b;
  }
  return a == 0 ? quotient : Size();
}

Size FloorDiv(Size a, Size b) {
  if (const Size exact = ExactQuotient(a, b); !exact.is_unknown()) return exact;
  if (a.is_unknown() || b == 0 || !IsAtLeast(b, 0)) return {};
  if (!b.is_number()) {
    return PoolOf(a, b).Apply(
        Atom::kQuotient, a, b,
        IsAtLeast(a, 0) ? std::optional<int64_t>(0) : std::nullopt);
  }
  return a.is_number() ? Floored(*a.number(), *b.number())
                       : FloorDivByNumber(a, *b.number());
}

Size Min(Size a, Size b) {
  if (a.is_unknown() || b.is_unknown()) return {};
  if (IsAtLeast(a, b)) return b;
  if (IsAtLeast(b, a)) return a;
  return PoolOf(a, b).Apply(Atom::kMinimum, a, b,
                            std::min(LeastOf(a), LeastOf(b)));
}

Size Max(Size a, Size b) {
  if (a.is_unknown() || b.is_unknown()) return {};
  if (IsAtLeast(a, b)) return a;
  if (IsAtLeast(b, a)) return b;
  return PoolOf(a, b).Apply(Atom::kMaximum, a, b,
                            std::max(LeastOf(a), LeastOf(b)));
}

Size Broadcast(Size a, Size b) {
  if (a == b || b == 1) return a;
  if (a == 1) return b;
  if (a.is_number()) return a;
  if (b.is_number()) return b;
  if (a.is_unknown() || b.is_unknown()) return {};
  for (const auto& [one, other] : {std::pair(a, b), std::pair(b, a)}) {
    if (IsAtLeast(one, 2) || IsOfKindWith(one, Atom::kBroadcast, other)) {
      return one;
    }
    // What is cut off at a limit above 1 is 1 only where the whole is.
    if (IsOfKindWith(other, Atom::kMinimum, one) &&
        IsAtLeast(AtomOf(other)->left + AtomOf(other)->right - one, 2)) {
      return one;
    }
  }
  return PoolOf(a, b).Apply(Atom::kBroadcast, a, b, 0);
}

void ForEachSymbol(Size size, absl::FunctionRef<void(const Atom&)> visit) {
  if (size.polynomial() == nullptr) return;
  for (const Monomial& term : size.polynomial()->terms) {
    for (const Atom* atom : term.atoms) {
      if (atom->kind == Atom::kSymbol) visit(*atom);
      ForEachSymbol(atom->left, visit);
      ForEachSymbol(atom->right, visit);
    }
  }
}

Size Replaced(Size size, const Replacements& replacements) {
  if (replacements.empty()) return size;
  const auto found = replacements.find(size.polynomial());
  if (found != replacements.end()) return found->second;
  return Substitute(size, [&](const Atom& /*symbol*/, Size itself) {
    const auto own = replacements.find(itself.polynomial());
    return own != replacements.end() ? own->second : itself;
  });
}

Size AtOldSizes(Size size, int64_t times) {
  if (!IsFrom(size, kFromEdited)) return size;
  return Substitute(size, [&](const Atom& symbol, Size itself) {
    return symbol.example.has_value() ? Size(*symbol.example) * times : itself;
  });
}

}  // namespace dialects

SymbolicSize operator+(SymbolicSize a, SymbolicSize b) {
  if (a.is_number() && b.is_number()) {
    int64_t sum = 0;
    if (__builtin_add_overflow(*a.number(), *b.number(), &sum)) return {};
    return sum;
  }
  if (a.is_unknown() || b.is_unknown()) return {};
  if (a == 0 || b == 0) return a == 0 ? b : a;
  dialects::Monomials terms = dialects::TermsOf(a);
  for (const dialects::Monomial& term : dialects::TermsOf(b)) {
    terms.push_back(term);
  }
  return dialects::PoolOf(a, b).Sum(std::move(terms));
}

SymbolicSize operator-(SymbolicSize a, SymbolicSize b) { return a + b * -1; }

SymbolicSize operator*(SymbolicSize a, SymbolicSize b) {
  if (a.is_number() && b.is_number()) {
    int64_t product = 0;
    if (__builtin_mul_overflow(*a.number(), *b.number(), &product)) return {};
    return product;
  }
  if (a == 0 || b == 0) return 0;
  if (a.is_unknown() || b.is_unknown()) return {};
  if (a == 1 || b == 1) return a == 1 ? b : a;
  dialects::Monomials terms;
  for (const dialects::Monomial& left : dialects::TermsOf(a)) {
    for (const dialects::Monomial& right : dialects::TermsOf(b)) {
      dialects::Monomial& term = terms.emplace_back();
      if (__builtin_mul_overflow(left.coefficient, right.coefficient,
                                 &term.coefficient)) {
        return {};
      }
      std::merge(left.atoms.begin(), left.atoms.end(), right.atoms.begin(),
                 right.atoms.end(), std::back_inserter(term.atoms),
                 dialects::ByNumber);
    }
  }
  return dialects::PoolOf(a, b).Sum(std::move(terms));
}

}  // namespace namekeep
