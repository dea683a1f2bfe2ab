// How the bytes of a file move when it is patched.

#ifndef NAMEKEEP_CONVERTERS_TFLITE_WRITE_RELOCATION_H_
#define NAMEKEEP_CONVERTERS_TFLITE_WRITE_RELOCATION_H_

#include <cstdint>
#include <vector>

#include "absl/status/status.h"
#include "namekeep/converters/tflite/layout/footprint.h"
#include "namekeep/converters/tflite/layout/layout.h"
#include "namekeep/converters/tflite/schema/extent.h"
#include "namekeep/converters/tflite/write/patch.h"

namespace namekeep::tflite_format {

struct Relocation {
  // Each is the new position of an old one; the first leaves out the front.
  uint64_t BehindFront(uint64_t position) const {
    return position + (position >= insertion ? annex_bytes : 0) -
           (position >= old_annex.end ? old_annex.size() : 0);
  }
  uint64_t Moved(uint64_t position) const {
    return front_bytes + BehindFront(position);
  }
  // Behind the front.
  uint64_t annex_begin() const { return BehindFront(insertion) - annex_bytes; }

  uint64_t front_bytes = 0;
  Extent old_annex;
  uint64_t insertion = 0;  // The new annex goes before the byte that was here.
  uint64_t annex_bytes = 0;
};

// Where an annex can go, best first: at the end, where only a zip moves, and
// before the outside data, for a file whose end is out of an offset's reach.
std::vector<uint64_t> AnnexPlaces(const Layout& layout,
                                  uint64_t flatbuffer_end);

// An annex at `insertion`, or a front, that is a multiple of this long keeps
// the alignment of all that it moves.
uint64_t AnnexAlignment(const Layout& layout, uint64_t insertion);
uint64_t FrontAlignment(const Layout& layout);

// Corrects every position that the file states. Fails where something would
// move whose position cannot be corrected.
absl::Status CorrectPositions(const Layout& layout, const Footprint& footprint,
                              const Relocation& relocation, Patch& patch);

}  // namespace namekeep::tflite_format

#endif  // NAMEKEEP_CONVERTERS_TFLITE_WRITE_RELOCATION_H_
