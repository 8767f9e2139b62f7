#include "engine/step/streams/lane_cache.h"

#include <algorithm>

namespace hashlife {

LaneCache::LaneCache(Store& store)
    : RootSet(store),
      table_(store, store.budget().limit() / 8),
      most_bytes_(std::min(store.budget().limit() / 32, (kNotShips / 256) * sizeof(Band))),
      bands_(store.budget(), most_bytes_) {}

std::optional<bool> LaneCache::find(MemoTable::Tag question, const Quad& square,
                                    std::span<const Band>& bands) const {
  const std::optional<Entry> entry = table_.find(question, square);
  if (!entry) return std::nullopt;
  if (*entry != kNotShips) bands = bands_of(*entry);
  return *entry != kNotShips;
}

void LaneCache::remember(Worker& worker, MemoTable::Tag question, const Quad& square,
                         const Bands* bands) {
  const Entry entry = bands == nullptr ? kNotShips : add(worker, *bands);
  if (!table_.insert(question, square, entry)) return;
  store().control().check();
  worker.pause([this](ParallelFor parallel_for) { table_.review(parallel_for); });
}

LaneCache::Entry LaneCache::add(Worker& worker, const Bands& bands) {
  std::uint64_t hash = 0;
  for (const Band& band : bands)
    hash = (std::rotl(hash, 23) + std::bit_cast<std::uint64_t>(band)) * 0x9e3779b97f4a7c15;
  std::atomic<Entry>& recent = recent_[(hash >> 40) % recent_.size()];
  Entry entry = recent.load(std::memory_order_acquire);
  if (std::ranges::equal(bands_of(entry), bands)) return entry;

  std::size_t place = 0;
  while (((place = used_.fetch_add(bands.size(), kRelaxed)) + bands.size()) * sizeof(Band) >
         bands_.size()) {
    worker.pause([this](ParallelFor /*parallel_for*/) {
      const std::size_t bytes = 2 * bands_.size() + kMostBands * sizeof(Band);
      if (used_ * sizeof(Band) <= bands_.size()) return;  // Another thread has made room.
      bytes <= most_bytes_ ? bands_.resize(bytes) : clear();
    });
  }
  std::ranges::copy(bands, bands_.as<Band>() + place);
  entry = static_cast<Entry>(place * 256 + bands.size());
  recent.store(entry, std::memory_order_release);
  return entry;
}

void LaneCache::clear() {
  table_.clear();
  std::ranges::fill(recent_, 0);
  used_ = 0;
  bands_.resize(0);
}

}  // namespace hashlife
