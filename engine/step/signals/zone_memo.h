#pragma once

#include <optional>
#include <span>

#include "engine/core/hash_map.h"
#include "engine/core/page_array.h"
#include "engine/step/signals/zone.h"

namespace hashlife {

// Remembers what became of zones. The key is a zone's squares and the ticks that were asked for. It
// leaves out the signals, since any that cover the real changes give the same future. The memo
// keeps no square alive, and forgets all when it is full.
class ZoneMemo {
 public:
  // In place of a number of ticks: as many as the zone can go alone.
  static constexpr std::int64_t kAnyTicks = 0;

  explicit ZoneMemo(Budget& budget);

  // If the answer is known, this puts it into the zone and returns the ticks that it went.
  std::optional<std::int64_t> advance(Zone& zone, std::int64_t asked) const;
  void remember(std::span<const Id> before, std::int64_t asked, const Zone& after,
                std::int64_t ticks);
  void clear();

 private:
  // Its record goes on with the squares before, the squares after, and the signals after.
  struct Header {
    std::int64_t asked;
    std::int64_t ticks;
    std::uint64_t shape;
    std::uint64_t signals;
  };

  std::size_t most_bytes_;
  PageArray records_;
  std::size_t used_ = 0;
  // From the hash of a key to the place of its record.
  HashMap<std::uint64_t, std::size_t> places_;
};

}  // namespace hashlife
