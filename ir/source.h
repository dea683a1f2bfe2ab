#ifndef NAMEKEEP_IR_SOURCE_H_
#define NAMEKEEP_IR_SOURCE_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "namekeep/ir/attribute.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/name_map.h"

namespace namekeep {

class Module;

// Text in a file that the IR does not model, and that may repeat names.
enum class LooseText : uint8_t {
  kDocString,
  kNodeMetadata,
  kOtherMetadata,
  kExtraEntry,  // In a list of keys and values, beside those that tools read.
  // None of these can be stripped.
  kFileName,        // Of external data, where the writer can change it.
  kEarlierName,     // One that a renaming could not erase.
  kNeededMetadata,  // What a runtime reads.
};

// The file that a module was read from. Each converter derives its own, with
// what its writer needs in order to copy all that the IR does not model.
class Source {
 public:
  Source() = default;
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;
  virtual ~Source() = default;

  // Tells a converter whether this is its own class, with no need for RTTI.
  virtual std::string_view format() const = 0;

  // Names and data that lie in here are not copied.
  virtual std::string_view bytes() const = 0;

  // As Module::TensorBytes, for a tensor of the file that has no `bytes`.
  // Unimplemented if the file holds it in a form that ForEachDetail gives
  // whole.
  virtual absl::StatusOr<std::string_view> DecodeTensor(
      TensorId /*tensor*/, std::string& /*storage*/) const {
    return absl::FailedPreconditionError("the tensor has no data");
  }

  // Visits each piece that is not empty. Metadata goes by its key.
  virtual void ForEachLooseText(
      absl::FunctionRef<void(LooseText, std::string_view)> /*visit*/) const {}

  // Visits each name of a device, or of a configuration of devices.
  virtual void ForEachDeviceName(
      absl::FunctionRef<void(std::string_view)> /*visit*/) const {}

  // Visits the metadata of nodes and values, as it was read.
  virtual void ForEachMetadata(
      absl::FunctionRef<void(Holder, std::string_view key,
                             std::string_view value)> /*visit*/) const {}

  using StrippedVisit = absl::FunctionRef<void(LooseText, std::string place,
                                               std::string_view bytes)>;
  // Visits each piece of the `stripped` kinds, which the writer is to leave
  // out, with a place by which it can put the bytes back.
  virtual void ForEachStripped(absl::FunctionRef<bool(LooseText)> /*stripped*/,
                               StrippedVisit /*visit*/) const {}
  // The same for the file that the module would be written as, in which edits
  // may have moved or erased some.
  virtual void ForEachStrippedFrom(const Module& /*module*/,
                                   absl::FunctionRef<bool(LooseText)> stripped,
                                   StrippedVisit visit) const {
    ForEachStripped(stripped, visit);
  }

  // Where the file links by name, the value's name there; else invalid.
  virtual NameId LinkingName(ValueId /*value*/) const { return {}; }

  // What an output or a declaration says its value's type is.
  virtual TypeId DeclaredType(UseId /*use*/) const { return {}; }

  // The attribute of a call that one inside a function refers to; may be empty.
  virtual std::string_view ReferenceIn(OpaqueAttribute /*attribute*/) const {
    return "";
  }
  // What a function takes where a call lacks the attribute; may be null.
  virtual const AttributeValue* DefaultOf(GraphId /*function*/,
                                          std::string_view /*name*/) const {
    return nullptr;
  }

  // Data that stands in fields which otherwise hold names.
  virtual absl::Span<const std::string_view> literals() const { return {}; }

  // Mentions of functions' values that spell the function too, as they were
  // read.
  virtual absl::Span<const std::string_view> qualified_names() const {
    return {};
  }

  // The paths, from the model's folder, of the other files that it needs.
  virtual absl::Span<const std::string_view> external_files() const {
    return {};
  }

  // All of one of those. The error is NotFound if it is missing, DataLoss if it
  // only stands for the data, and PermissionDenied if its path is not followed.
  // DecodeTensor gives those too, and OutOfRange where the file is too short.
  virtual absl::StatusOr<std::string_view> ReadExternalFile(
      std::string_view /*location*/, std::string& /*storage*/) const {
    return absl::FailedPreconditionError("the model has no external files");
  }

  // Visits what the file says of the holder that affects results and is not in
  // the IR, such as scales; for a tensor, how it is stored. No name is part of
  // it.
  virtual void ForEachDetail(
      Holder /*holder*/,
      absl::FunctionRef<void(std::string_view)> /*visit*/) const {}

  // What such a file may hold that the IR does not, as a list in words.
  virtual std::string_view unmodelled() const { return ""; }

  // Visits all other bytes that no renaming changes, unless they are known to
  // hold no text, each with a phrase for what they are, ready to print.
  virtual void ForEachBlob(
      bool /*without_metadata*/,
      absl::FunctionRef<void(std::string_view what,
                             std::string_view bytes)> /*visit*/) const {}
};

}  // namespace namekeep

#endif  // NAMEKEEP_IR_SOURCE_H_
