// Unique and legal names for an IR of your own. It needs no Module.

#ifndef NAMEKEEP_NAMES_NAMER_H_
#define NAMEKEEP_NAMES_NAMER_H_

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "namekeep/passes/name_profile.h"

namespace namekeep {

struct NamerOptions {
  // If set, every name is legal for it.
  std::optional<NameProfile> profile;
  // Then scopes that cannot see each other do not share a name either.
  bool unique_everywhere = false;
};

// Gives names as NameFixPass and LegalizePass do.
//
//   Namer namer;
//   const size_t temporary = namer.Ask("x");
//   const size_t input = namer.Ask("x", /*precedence=*/1);
//   const auto names = namer.Settle();  // {"x_1", "x"}
//
// A name is kept unless it is illegal, is reserved, or goes to another request
// in its own scope or one around it. Outer scopes choose first; in a scope, the
// highest precedence does, and then the earliest request. All other requests
// get names that no request has asked for. Time is linear in the requests, but
// for sorting them.
class Namer {
 public:
  static constexpr size_t kOutermost = 0;

  explicit Namer(NamerOptions options = {}) : options_(std::move(options)) {}

  // Returns a scope that sees the names of `enclosing`.
  size_t AddScope(size_t enclosing = kOutermost);
  // No request gets this name, in any scope.
  void Reserve(std::string_view name) { reserved_.emplace_back(name); }
  // Returns the request's number, from 0. An empty name asks for any.
  size_t Ask(std::string_view name, int precedence = 0,
             size_t scope = kOutermost);

  // A name for each request, by its number. Fails for a scope that AddScope did
  // not give, and where the profile has no name left.
  absl::StatusOr<std::vector<std::string>> Settle() const;

 private:
  struct Request {
    std::string name;
    int precedence;
    size_t scope;
  };

  NamerOptions options_;
  std::vector<size_t> enclosing_ = {kOutermost};
  std::vector<std::string> reserved_;
  std::vector<Request> requests_;
};

}  // namespace namekeep

#endif  // NAMEKEEP_NAMES_NAMER_H_
