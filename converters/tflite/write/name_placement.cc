#include "namekeep/converters/tflite/write/name_placement.h"

#include <optional>
#include <string>
#include <tuple>
#include <utility>

#include "namekeep/converters/tflite/layout/annex.h"
#include "namekeep/converters/tflite/layout/footprint.h"
#include "namekeep/converters/tflite/layout/layout.h"
#include "namekeep/converters/tflite/schema/extent.h"
#include "namekeep/converters/tflite/schema/table.h"
#include "namekeep/converters/tflite/write/patch.h"
#include "namekeep/support/arrays/array_allocator.h"
#include "namekeep/support/arrays/position_sort.h"

namespace namekeep::tflite_format {
namespace {

struct Request {
  uint32_t home = 0;  // 0 for none.
  uint32_t identity = 0;
  uint32_t site = 0;

  friend bool operator<(const Request& a, const Request& b) {
    return std::tie(a.home, a.identity, a.site) <
           std::tie(b.home, b.identity, b.site);
  }
};

class NamePlacer {
 public:
  NamePlacer(const Layout& layout, const Footprint& footprint,
             absl::Span<const WantedName> wanted, Patch& patch)
      : layout_(layout), footprint_(footprint), wanted_(wanted), patch_(patch) {
    placement_.places.resize(wanted.size());
    // Each name may change a home, a field and the annex.
    constexpr size_t kUsualBytesPerName = 256;
    patch.Reserve(2 * wanted.size() + layout.outside.size() + 3,
                  kUsualBytesPerName * wanted.size());
  }

  NamePlacement Run() && {
    internal::LargeVector<Request> requests;
    requests.reserve(wanted_.size());
    for (uint32_t site = 0; site < wanted_.size(); ++site) {
      if (layout_.sites[site].field != 0 || !wanted_[site].text.empty()) {
        requests.push_back(
            {HomeOfSite(layout_.sites[site]), wanted_[site].identity, site});
      }
    }
    internal::SortByPosition(
        requests, [](const Request& request) { return request.home; });
    for (absl::Span<const Request> rest = requests; !rest.empty();) {
      size_t count = 1;
      while (count < rest.size() && rest[count].home == rest.front().home) {
        ++count;
      }
      ShareHome(rest.first(count));
      rest.remove_prefix(count);
    }
    // In the order of the sites, so that equal names give equal bytes.
    for (uint32_t site = 0; site < wanted_.size(); ++site) {
      NamePlacement::Place& place = placement_.places[site];
      if (!place.in_annex) continue;
      place.number = place.number == site
                         ? placement_.annex.Add(wanted_[site].text,
                                                HomeOfSite(layout_.sites[site]))
                         : placement_.places[place.number].number;
    }
    return std::move(placement_);
  }

 private:
  uint32_t HomeOfSite(const NameSite& site) const {
    if (!footprint_.annex().Contains(site.string)) return site.string;
    const uint32_t home = HomeOf(layout_.file, footprint_.annex(), site.string);
    return home > site.field ? home : 0;  // No offset leads back.
  }

  // Settles what the home is to say, and returns that name's identity.
  std::optional<uint32_t> Occupy(absl::Span<const Request> requests) {
    const uint32_t home = requests.front().home;
    if (home == 0) return std::nullopt;
    const Extent room = footprint_.RoomAt(home);
    const Request* fitting = nullptr;
    for (const Request& request : requests) {
      if (&request != requests.data() &&
          (&request)[-1].identity == request.identity) {
        continue;
      }
      const std::string_view text = wanted_[request.site].text;
      if (text == StringAt(layout_.file, home)) return request.identity;
      if (fitting == nullptr && kWord + text.size() < room.size()) {
        fitting = &request;
      }
    }
    if (!room.empty()) {
      Rewrite(room, fitting != nullptr ? wanted_[fitting->site].text : "");
    }
    if (fitting == nullptr) return std::nullopt;
    return fitting->identity;
  }

  void Rewrite(Extent room, std::string_view text) {
    scratch_.clear();
    AppendNumber(scratch_, static_cast<uint32_t>(text.size()));
    scratch_.append(text).push_back('\0');
    scratch_.resize(room.size(), kSpareByte);
    patch_.Replace(room, scratch_);
  }

  // The requests have one home, and equal names stand together. For now, a
  // place in the annex has the number of the first site that wants it.
  void ShareHome(absl::Span<const Request> requests) {
    const std::optional<uint32_t> occupant = Occupy(requests);
    std::optional<uint32_t> previous;
    NamePlacement::Place place;
    for (const Request& request : requests) {
      if (request.identity == occupant) {
        place = {false, request.home};
      } else if (request.identity != previous) {
        place = {true, request.site};
      }
      previous = request.identity;
      placement_.places[request.site] = place;
    }
  }

  const Layout& layout_;
  const Footprint& footprint_;
  absl::Span<const WantedName> wanted_;
  Patch& patch_;
  NamePlacement placement_;
  std::string scratch_;
};

}  // namespace

NamePlacement PlaceNames(const Layout& layout, const Footprint& footprint,
                         absl::Span<const WantedName> wanted, Patch& patch) {
  return NamePlacer(layout, footprint, wanted, patch).Run();
}

}  // namespace namekeep::tflite_format
