// Between a net's text form and its binary one.

#ifndef NAMEKEEP_CONVERTERS_NETDEF_TEXT_CODEC_H_
#define NAMEKEEP_CONVERTERS_NETDEF_TEXT_CODEC_H_

#include <optional>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "namekeep/converters/netdef/net_writer.h"
#include "namekeep/converters/netdef/source.h"
#include "namekeep/ir/module.h"

namespace namekeep::netdef_format {

absl::StatusOr<NetFile> ParseNetText(const ModelFile& text);

// Whether the net was read from text that has any.
bool HasComments(const Module& module, Net net);

// As EncodeNet.
absl::StatusOr<EncodedNet> EncodeNetText(
    const Module& module, Net net, const std::optional<std::string>& prefix);

// Whether the first thing in `text` that is no comment is a field of a net.
bool LooksLikeNetText(std::string_view text);

}  // namespace namekeep::netdef_format

#endif  // NAMEKEEP_CONVERTERS_NETDEF_TEXT_CODEC_H_
