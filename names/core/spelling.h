#ifndef NAMEKEEP_NAMES_CORE_SPELLING_H_
#define NAMEKEEP_NAMES_CORE_SPELLING_H_

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "absl/container/flat_hash_set.h"
#include "namekeep/passes/name_profile.h"

namespace namekeep::internal {

// Judges and mends single names by a profile.
class Spelling {
 public:
  explicit Spelling(NameProfile profile);

  const NameProfile& profile() const { return profile_; }

  // What is wrong, as in `holds "/"`; empty if nothing is. `name` is not empty.
  std::string Flaw(std::string_view name) const;
  bool IsLegal(std::string_view name) const;

  // Valid UTF-8 that resembles `name` and fits the length. It is legal as a
  // rule, but need not be: a profile may forbid the very means of mending.
  std::string Mend(std::string_view name) const;
  // Cuts off the end, but for the numbers in it.
  std::string Shorten(std::string_view name, size_t max_bytes) const;

  bool Allows(char32_t character) const {
    return character < 0x80 ? (traits_[character] & kAllowedAscii) != 0
                            : IsListed(character);
  }

 private:
  enum Trait : uint8_t {
    kAllowedAscii = 1,
    kEndsReserved = 2,
    kStartsReserved = 4,
  };

  bool Has(char byte, Trait trait) const {
    return (traits_[static_cast<uint8_t>(byte)] & trait) != 0;
  }
  bool IsListed(char32_t character) const;
  // From the first character that is not allowed; empty if there is none.
  std::string_view SkipAllowed(std::string_view name) const;
  std::string FlawBeyondCharacters(std::string_view name) const;
  const std::string* FindReservedPrefix(std::string_view name) const;
  bool EndsInReserved(std::string_view text) const;
  bool IsKeyword(std::string_view part) const {
    return part.size() <= longest_keyword_ && keywords_.contains(part);
  }
  std::string PartFlaw(std::string_view part, bool may_be_number) const;
  std::string ReplaceCharacters(std::string_view name) const;
  std::string MendParts(std::string whole) const;

  NameProfile profile_;
  std::array<uint8_t, 256> traits_ = {};  // Of each byte.
  absl::flat_hash_set<std::string> keywords_;
  size_t longest_keyword_ = 0;
};

}  // namespace namekeep::internal

#endif  // NAMEKEEP_NAMES_CORE_SPELLING_H_
