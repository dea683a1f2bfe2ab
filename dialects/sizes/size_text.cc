#include "namekeep/dialects/sizes/size_text.h"

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "namekeep/dialects/sizes/arithmetic.h"

namespace namekeep {

namespace dialects {
namespace {

// The length of the word that `text` starts with. A hyphen between letters is
// part of it, as in "batch-size".
size_t WordLength(std::string_view text) {
  const auto is_letter = [&](size_t at) {
    return at < text.size() &&
           (absl::ascii_isalpha(text[at]) || text[at] == '_');
  };
  if (!is_letter(0)) return 0;
  size_t end = 1;
  while (end < text.size() &&
         (is_letter(end) || absl::ascii_isdigit(text[end]) ||
          (text[end] == '-' && is_letter(end - 1) && is_letter(end + 1)))) {
    ++end;
  }
  return end;
}

// Each step gives an unknown size where the text is no expression.
class SizeParser {
 public:
  SizeParser(std::string_view text, SizePool& pool)
      : text_(text), pool_(pool) {}

  Size Whole() {
    const Size size = Sum();
    return Take("") && text_.empty() ? size : Size();
  }

 private:
  bool Take(std::string_view sign) {
    text_ = absl::StripLeadingAsciiWhitespace(text_);
    return absl::ConsumePrefix(&text_, sign);
  }

  Size Sum() {
    Size sum = Product();
    while (!sum.is_unknown()) {
      const bool adds = Take("+");
      if (!adds && !Take("-")) break;
      sum = sum + Product() * (adds ? 1 : -1);
    }
    return sum;
  }

  Size Product() {
    Size product = Factor();
    while (!product.is_unknown()) {
      const bool multiplies = Take("*");
      if (!multiplies && !Take("//")) break;
      const Size factor = Factor();
      if (factor.is_unknown()) return {};
      product = multiplies ? product * factor : FloorDiv(product, factor);
    }
    return product;
  }

  Size Factor() {
    if (Take("-")) return 0 - Factor();
    if (Take("(")) {
      const Size inner = Sum();
      return Take(")") ? inner : Size();
    }
    const size_t letters = WordLength(text_);
    const std::string_view word = text_.substr(
        0, letters > 0 ? letters : text_.find_first_not_of("0123456789"));
    text_.remove_prefix(word.size());
    if (letters > 0) return pool_.Symbol(word);
    int64_t number = 0;
    return absl::SimpleAtoi(word, &number) ? number : Size();
  }

  std::string_view text_;
  SizePool& pool_;
};

// Empty where an atom has a name that would not be read back.
std::string ProductText(const Monomial& term) {
  std::vector<std::string> factors;
  if (std::abs(term.coefficient) != 1 || term.atoms.empty()) {
    factors.push_back(absl::StrCat(std::abs(term.coefficient)));
  }
  for (const Atom* atom : term.atoms) {
    if (WordLength(atom->name) != atom->name.size()) return "";
    factors.push_back(atom->name);
  }
  return absl::StrJoin(factors, "*");
}

}  // namespace

Size ParseSize(std::string_view name, SizePool& pool) {
  // This bounds the depth of the parser's recursion too.
  constexpr size_t kMaxExpressionBytes = 256;
  if (name.empty() || name == "?" || name == "None" || name == "-1") return {};
  const Size size = name.size() <= kMaxExpressionBytes
                        ? SizeParser(name, pool).Whole()
                        : Size();
  // No runtime holds a tensor to a name such as "1".
  return size.polynomial() != nullptr ? size : pool.Symbol(name);
}

}  // namespace dialects

std::string SymbolicSize::Text() const {
  if (is_number_) return absl::StrCat(number_);
  if (is_unknown() || IsFrom(*this, dialects::kFromUnnamed)) return "";
  if (const dialects::Atom* symbol = dialects::AtomOf(*this)) {
    return symbol->name;
  }
  std::string text;
  for (const bool is_added : {true, false}) {
    for (const dialects::Monomial& term : polynomial_->terms) {
      if ((term.coefficient > 0) != is_added) continue;
      const std::string product = dialects::ProductText(term);
      if (product.empty()) return "";
      const char* sign =
          text.empty() ? (is_added ? "" : "-") : (is_added ? " + " : " - ");
      absl::StrAppend(&text, sign, product);
    }
  }
  return text;
}

}  // namespace namekeep
