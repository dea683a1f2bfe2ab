#include "namekeep/ir/names/wiring.h"

#include <memory>
#include <utility>

#include "namekeep/ir/names/digests.h"
#include "namekeep/support/arrays/background.h"

namespace namekeep {

std::shared_ptr<internal::Wiring> internal::Wiring::Await(
    const Module& module) {
  if (module.awaited_wiring_ == nullptr) {
    module.awaited_wiring_ = std::make_shared<Wiring>();
  }
  return module.awaited_wiring_;
}

void internal::Wiring::Fill(const Module& module) {
  if (std::exchange(is_filled, true)) return;
  auto digesting = InBackground(module.node_ids().size(),
                                [&] { return WiringDigest(module); });
  order[HolderKind::kValue].reserve(module.value_ids().size());
  order[HolderKind::kNode].reserve(module.node_ids().size());
  for (const HolderKind kind : kHolderKinds) {
    ForEachHolder(module, kind, [&](Holder holder, GraphId graph) {
      order[kind].push_back({holder.index(), graph});
    });
  }
  digest = digesting.get();
}

void Module::RecordWiring() {
  const auto wiring = std::exchange(awaited_wiring_, nullptr);
  if (wiring.use_count() > 1) wiring->Fill(*this);
}

}  // namespace namekeep
