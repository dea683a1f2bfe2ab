#ifndef NAMEKEEP_CONVERTERS_NETDEF_NET_WRITER_H_
#define NAMEKEEP_CONVERTERS_NETDEF_NET_WRITER_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "namekeep/converters/format.h"
#include "namekeep/converters/netdef/source.h"
#include "namekeep/ir/diagnostic.h"
#include "namekeep/ir/module.h"

namespace namekeep::netdef_format {

struct EncodedNet {
  std::string bytes;
  std::vector<Diagnostic> warnings;  // Of what a NetDef does not hold.
};

// Without a `prefix`, it is the one that the module was read with, else
// "caffe2::". An error names what NetDef cannot express.
absl::StatusOr<EncodedNet> EncodeNet(const Module& module, Net net,
                                     const std::optional<std::string>& prefix);

// The file that would say just the same; null if there is none.
const NetFile* UneditedFile(const Module& module, Net net,
                            const std::optional<std::string>& prefix);

absl::StatusOr<EncodedModel> AsModel(absl::StatusOr<EncodedNet> net);

inline constexpr std::string_view kDefaultPrefix = "caffe2::";

}  // namespace namekeep::netdef_format

#endif  // NAMEKEEP_CONVERTERS_NETDEF_NET_WRITER_H_
