// Treats all that has a name alike.

#ifndef NAMEKEEP_IR_NAMES_HOLDERS_H_
#define NAMEKEEP_IR_NAMES_HOLDERS_H_

#include <array>
#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "namekeep/ir/ids.h"
#include "namekeep/ir/locator.h"
#include "namekeep/ir/module.h"
#include "namekeep/ir/name_map.h"

namespace namekeep::internal {

// Those that SetName takes. A function is renamed with its calls; see Symbol.
inline constexpr std::array<HolderKind, 6> kHolderKinds = {
    HolderKind::kValue, HolderKind::kNode,   HolderKind::kGraph,
    HolderKind::kDim,   HolderKind::kTensor, HolderKind::kSignature};

// The opposite of HolderKindName.
std::optional<HolderKind> HolderKindNamed(std::string_view name);

// An array with one `T` for each kind of holder.
template <typename T>
class ByKind {
 public:
  T& operator[](HolderKind kind) { return items_[static_cast<size_t>(kind)]; }
  const T& operator[](HolderKind kind) const {
    return items_[static_cast<size_t>(kind)];
  }

 private:
  std::array<T, kHolderKindCount> items_ = {};
};

// Calls `visit` with the holder's own kind of id. It must be no function.
template <typename Visit>
auto VisitId(Holder holder, const Visit& visit) {
  switch (holder.kind()) {
    case HolderKind::kValue:
      return visit(holder.value());
    case HolderKind::kNode:
      return visit(holder.node());
    case HolderKind::kGraph:
      return visit(holder.graph());
    case HolderKind::kDim:
      return visit(holder.dim());
    case HolderKind::kSignature:
      return visit(holder.signature());
    case HolderKind::kTensor:
    case HolderKind::kFunction:
      break;
  }
  return visit(holder.tensor());
}

inline NameId NameOf(const Module& module, Holder holder) {
  if (holder.function().valid()) return module.function_name(holder.function());
  return VisitId(holder, [&](auto id) { return module.name_id(id); });
}

inline bool IsErased(const Module& module, Holder holder) {
  switch (holder.kind()) {
    case HolderKind::kValue:
      return module.is_erased(holder.value());
    case HolderKind::kNode:
      return module.is_erased(holder.node());
    case HolderKind::kGraph:
    case HolderKind::kFunction:
      return module.is_erased(GraphId(holder.index()));
    case HolderKind::kSignature:
      return module.is_erased(holder.signature());
    case HolderKind::kDim:
    case HolderKind::kTensor:
      break;
  }
  return false;
}

inline bool IsPinned(const Module& module, Holder holder) {
  if (holder.graph().valid()) return module.is_pinned(holder.graph());
  if (holder.node().valid()) return module.is_pinned(holder.node());
  return holder.value().valid() && module.is_pinned(holder.value());
}

inline bool IsSignatureKey(const Module& module, Holder holder) {
  return holder.signature().valid() &&
         module.role(holder.signature()) == SignatureRole::kKey;
}

// An array with one `T` for each holder, default-made until it is set.
template <typename T>
class HolderTable {
 public:
  T Get(Holder holder) const {
    return items_[holder.kind()].GetOrDefault(SlotOf(holder));
  }
  void Set(Holder holder, T item) {
    IdVector<Slot, T>& items = items_[holder.kind()];
    // Holders mostly come in order.
    if (SlotOf(holder).index() == items.size()) {
      items.Add(item);
    } else {
      items.Grow(SlotOf(holder)) = item;
    }
  }

 private:
  using Slot = Id<struct SlotTag>;
  static Slot SlotOf(Holder holder) { return Slot(holder.index()); }

  ByKind<IdVector<Slot, T>> items_;
};

// The tensors in the node's attributes.
std::vector<TensorId> AttributeTensors(const Module& module, NodeId node);

// Visits every holder of `kind`, named or not, with the graph that it belongs
// to. Outer graphs come before inner ones, and undefined values last. Saved
// name maps count namesakes in this order, so it must never change.
void ForEachHolder(const Module& module, HolderKind kind,
                   absl::FunctionRef<void(Holder, GraphId)> visit);

// Visits the holders of one kind as ForEachHolder does, each with its name: as
// they are, or as they were at some time.
using RosterVisit = absl::FunctionRef<void(Holder, GraphId, NameId)>;
using Roster = std::function<void(HolderKind, RosterVisit)>;
Roster RosterOf(const Module& module);

// As in `value "t" (main, input 0)`.
std::string DescribeHolder(const Module& module, Holder holder,
                           Locator& locator);

}  // namespace namekeep::internal

#endif  // NAMEKEEP_IR_NAMES_HOLDERS_H_
