#ifndef NAMEKEEP_CONVERTERS_TFLITE_LAYOUT_FOOTPRINT_H_
#define NAMEKEEP_CONVERTERS_TFLITE_LAYOUT_FOOTPRINT_H_

#include <cstdint>
#include <utility>

#include "absl/functional/function_ref.h"
#include "namekeep/converters/tflite/layout/byte_set.h"
#include "namekeep/converters/tflite/layout/layout.h"
#include "namekeep/converters/tflite/schema/extent.h"
#include "namekeep/converters/tflite/schema/validator.h"
#include "namekeep/support/arrays/array_allocator.h"

namespace namekeep::tflite_format {

// Fills what a shorter name leaves of its string, so that a later write can
// tell the room from the bytes around it.
inline constexpr char kSpareByte = '\xFF';

// Outside data moves by a multiple of this, which is any system's page size.
inline constexpr uint64_t kOutsideAlignment = uint64_t{1} << 16;

// Which bytes of a file may be changed without changing anything else. A
// FlatBuffer may share and overlap its objects at will, and an unknown field
// may refer to any of them.
class Footprint {
 public:
  // `layout` must outlive the object.
  explicit Footprint(const Layout& layout);

  // The annex, if it can be dropped and made anew; else empty.
  Extent annex() const { return annex_; }

  // Where the FlatBuffer ends without that annex.
  uint64_t flatbuffer_end() const { return flatbuffer_end_; }

  // Whether the bytes are nothing but that name's field, or that position.
  bool IsExclusive(Extent field) const { return !fixed_.Overlaps(field); }

  // The bytes that the name at `string` may take, with its length and NUL.
  // Empty if anything but names may refer to it.
  Extent RoomAt(uint32_t string) const;

  // The runs from `begin` up to the zip that no known field refers to.
  void ForEachGap(uint64_t begin, absl::FunctionRef<void(Extent)> visit) const;

 private:
  using Claim = std::pair<Extent, Part>;

  internal::LargeVector<Claim> CollectClaims();
  void Settle(internal::LargeVector<Claim> claims);
  void FindSuspects();
  bool IsWhereAnnexesGo() const;

  const Layout& layout_;
  Extent annex_;
  uint64_t flatbuffer_end_ = layout_.survey.end_without_names;
  ByteSet fixed_;     // What must stay as it is.
  ByteSet known_;     // That, and what may be patched.
  ByteSet suspects_;  // Where an unknown field may lead.
};

}  // namespace namekeep::tflite_format

#endif  // NAMEKEEP_CONVERTERS_TFLITE_LAYOUT_FOOTPRINT_H_
