// Finds a string for each name: its home if it fits there, else the annex.

#ifndef NAMEKEEP_CONVERTERS_TFLITE_WRITE_NAME_PLACEMENT_H_
#define NAMEKEEP_CONVERTERS_TFLITE_WRITE_NAME_PLACEMENT_H_

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/types/span.h"
#include "namekeep/converters/tflite/layout/annex.h"
#include "namekeep/converters/tflite/layout/footprint.h"
#include "namekeep/converters/tflite/layout/layout.h"
#include "namekeep/converters/tflite/write/patch.h"

namespace namekeep::tflite_format {

struct WantedName {
  std::string_view text;
  uint32_t identity = 0;  // Equal only where the text is.
};

struct NamePlacement {
  // Where a site's string is to be, for an annex that starts at `annex_begin`.
  // 0 if it needs none.
  uint64_t StringOf(size_t site, uint64_t annex_begin) const {
    return places[site].in_annex
               ? AnnexBuilder::PositionOf(places[site].number, annex_begin)
               : places[site].number;
  }

  struct Place {
    bool in_annex = false;
    uint64_t number = 0;  // The annex's, or else the string's position.

    friend bool operator==(Place a, Place b) {
      return a.in_annex == b.in_annex && a.number == b.number;
    }
  };
  std::vector<Place> places;  // By site.
  AnnexBuilder annex;
};

// `wanted` goes by site. Homes are rewritten through `patch`, and one that no
// name takes is erased.
NamePlacement PlaceNames(const Layout& layout, const Footprint& footprint,
                         absl::Span<const WantedName> wanted, Patch& patch);

}  // namespace namekeep::tflite_format

#endif  // NAMEKEEP_CONVERTERS_TFLITE_WRITE_NAME_PLACEMENT_H_
