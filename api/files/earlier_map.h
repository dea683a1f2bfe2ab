#ifndef NAMEKEEP_API_FILES_EARLIER_MAP_H_
#define NAMEKEEP_API_FILES_EARLIER_MAP_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

#include "namekeep/ir/module.h"
#include "namekeep/ir/stored_map.h"

namespace namekeep::internal {

// What a module was before its names changed.
class FormerModule {
 public:
  // `module` must neither die nor move.
  FormerModule(const Module& module, const Module& before);
  // The digest of its names is needed only where there is an earlier map.
  FormerModule(const Module& module, size_t name_count,
               std::function<uint64_t()> names_digest)
      : names_(module.names()),
        name_count_(name_count),
        names_digest_(std::move(names_digest)) {}

  // Why the file at `path` must not give way to `map`, which starts from this
  // module, as a clause that follows "this map". Empty if it may.
  std::string_view WhyMapMustStay(const std::string& path, const StoredMap& map,
                                  bool model_is_replaced) const;

 private:
  // The table of names only grows.
  bool Had(std::string_view name) const {
    return names_.Find(name).index() < name_count_;
  }
  bool HadMostNewNames(const StoredMap& map) const;

  const NameTable& names_;
  size_t name_count_;
  std::function<uint64_t()> names_digest_;
};

}  // namespace namekeep::internal

#endif  // NAMEKEEP_API_FILES_EARLIER_MAP_H_
