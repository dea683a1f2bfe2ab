#include "namekeep/dialects/sizes/polynomial.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

namespace namekeep::dialects {
namespace {

// These bound the cost of any one operation on sizes.
constexpr size_t kMaxTerms = 24;
constexpr uint32_t kMaxWeight = 160;

}  // namespace

bool Leads(const Monomial& a, const Monomial& b) {
  if (a.atoms.size() != b.atoms.size()) return a.atoms.size() > b.atoms.size();
  for (size_t i = 0; i < a.atoms.size(); ++i) {
    if (a.atoms[i] != b.atoms[i]) {
      return a.atoms[i]->number < b.atoms[i]->number;
    }
  }
  return false;
}

const Atom* AtomOf(Size size) {
  const Polynomial* sum = size.polynomial();
  const bool is_one = sum != nullptr && sum->terms.size() == 1 &&
                      sum->terms[0].coefficient == 1 &&
                      sum->terms[0].atoms.size() == 1;
  return is_one ? sum->terms[0].atoms[0] : nullptr;
}

Size SizePool::Add(Atom atom) {
  atom.number = static_cast<uint32_t>(atoms_.size());
  return Sum({{1, {&atoms_.emplace_back(std::move(atom))}}});
}

Size SizePool::Symbol(std::string_view name) {
  if (const auto found = symbols_.find(name); found != symbols_.end()) {
    return found->second;
  }
  Atom atom;
  atom.least = 0;
  atom.name = name;
  const Size size = Add(std::move(atom));
  return symbols_[atoms_.back().name] = size;
}

Size SizePool::Fresh(uint8_t sources) {
  Atom atom;
  atom.sources = sources | kFromUnnamed;
  atom.least = 0;
  return Add(std::move(atom));
}

Size SizePool::Probe(uint8_t sources, std::optional<int64_t> example) {
  const Size size = Fresh(sources | kFromEdited);
  atoms_.back().least = 1;
  atoms_.back().example = example;
  return size;
}

Size SizePool::Apply(Atom::Kind kind, Size left, Size right,
                     std::optional<int64_t> least) {
  const auto key = [](Size size) {
    return Key(size.polynomial(), size.number().value_or(0));
  };
  if (kind != Atom::kQuotient) {
    const auto swapped = applied_.find({kind, key(right), key(left)});
    if (swapped != applied_.end()) return swapped->second;
  }
  const auto [entry, is_new] =
      applied_.try_emplace({kind, key(left), key(right)});
  if (!is_new) return entry->second;
  Atom atom;
  atom.kind = kind;
  atom.sources = kFromUnnamed;
  atom.least = least;
  atom.left = left;
  atom.right = right;
  for (const Polynomial* part : {left.polynomial(), right.polynomial()}) {
    if (part == nullptr) continue;
    atom.sources |= part->sources;
    atom.weight += part->weight;
  }
  return entry->second = Add(std::move(atom));
}

Size SizePool::Sum(Monomials terms) {
  std::sort(terms.begin(), terms.end(), Leads);
  Polynomial sum;
  for (Monomial& term : terms) {
    if (sum.terms.empty() || sum.terms.back().atoms != term.atoms) {
      sum.terms.push_back(std::move(term));
    } else if (int64_t& total = sum.terms.back().coefficient;
               __builtin_add_overflow(total, term.coefficient, &total)) {
      return {};
    }
    if (sum.terms.back().coefficient == 0) sum.terms.pop_back();
  }
  if (sum.terms.empty()) return 0;
  if (sum.terms[0].atoms.empty()) return sum.terms[0].coefficient;
  for (const Monomial& term : sum.terms) {
    // It could not be negated.
    if (term.coefficient == INT64_MIN) return {};
    for (const Atom* atom : term.atoms) {
      sum.sources |= atom->sources;
      sum.weight += atom->weight;
    }
  }
  if (sum.terms.size() > kMaxTerms || sum.weight > kMaxWeight) return {};
  sum.pool = this;
  return Size(*polynomials_.insert(std::move(sum)).first);
}

}  // namespace namekeep::dialects
