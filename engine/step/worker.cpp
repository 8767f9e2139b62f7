#include "engine/step/worker.h"

namespace hashlife {

// Room for full batches at every level of the deepest tree.
Worker::Stack::Stack(Budget& budget) : region(budget, std::size_t{1} << 30) {}

Worker::Worker(Store& store, Crew& crew, Crew::Seat seat)
    : Holder(store),
      crew_(&crew),
      seat_(seat),
      ids_(store.budget()),
      scratch_(store.budget()),
      own_size_(store.budget()) {
  own_size_.set(sizeof(Worker));
}

void Worker::grow(Stack& stack, std::size_t bytes) {
  constexpr std::size_t kLeastStep = std::size_t{16} << 10;
  crew_->pause(seat_,
               [&](Spread /*spread*/) { stack.region.resize(bytes + bytes / 4 + kLeastStep); });
}

void Worker::return_supplies() {
  store().table<Quad>().take_back(quad_supply_);
  store().table<Leaf>().take_back(leaf_supply_);
}

void Worker::keep_needed(Marker& marker) const {
  for (const Id id : std::span(ids_.region.as<Id>(), ids_.top / sizeof(Id))) marker.keep(id);
}

}  // namespace hashlife
