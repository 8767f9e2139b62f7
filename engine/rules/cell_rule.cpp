#include "engine/rules/cell_rule.h"

#include <cstring>

#include "engine/core/parallel_for.h"

namespace hashlife {
namespace {

// The cache maps a block of nine states to its result, with one 64-bit word for each entry. The
// first eight cells form a word, which is multiplied by an odd number; that mixes its bits and
// loses none. The top bits of the mixed word pick the slot, and the entry holds the rest along with
// the ninth cell, so a hit is always for the very same block. From its highest bit, an entry is:
//
//   47 bits of the mixed word | kInUse | 8 bits of the ninth cell | 8 bits of the result
constexpr int kSlotsLog2 = 17;
constexpr std::uint64_t kInUse = 1U << 16;
constexpr std::uint64_t kWordMixer = 0x9e3779b97f4a7c15;
constexpr std::uint64_t kNinthMixer = 0x00d1342543de82ef;

// Loads the three cells around `middle` into the low bytes. The caller masks off the fourth byte.
std::uint64_t row_around(const std::uint8_t* middle) {
  std::uint32_t four = 0;
  std::memcpy(&four, middle - 1, sizeof four);
  return four;
}

}  // namespace

CellRule::CellRule(Budget& budget, unsigned neighbours)
    : cache_(budget, sizeof(std::uint64_t) << kSlotsLog2) {
  cache_.resize(sizeof(std::uint64_t) << kSlotsLog2);
  for (unsigned place = 0; place < Block().size(); ++place) {
    if (((neighbours | BlockRule::kCentre) & bit_of(place)) == 0) continue;
    row_masks_[place / 3] |= 0xffU << place % 3 * 8;
  }
}

void CellRule::advance(const CellPass& shared_pass) const {
  const CellPass pass = shared_pass;
  auto* const slots = cache_.as<std::atomic<std::uint64_t>>();
  const auto [north_mask, middle_mask, south_mask] = row_masks_;
  for (std::ptrdiff_t y = 0; y < pass.height; ++y) {
    for (std::ptrdiff_t at = y * pass.stride, end = at + pass.width; at < end; ++at) {
      const std::uint8_t* cell = pass.from + at;
      const std::uint64_t south = row_around(cell + pass.stride) & south_mask;
      const std::uint64_t word = (row_around(cell - pass.stride) & north_mask) |
                                 (row_around(cell) & middle_mask) << 24 | south << 48;
      const std::uint64_t ninth = south >> 16 << 8;
      const std::uint64_t mixed = word * kWordMixer + ninth * kNinthMixer;
      const std::uint64_t key = mixed << kSlotsLog2 | kInUse | ninth;
      std::atomic<std::uint64_t>& slot = slots[mixed >> (64 - kSlotsLog2)];
      // On a hit the key cancels out and leaves just the result. An entry is a single word, so
      // relaxed accesses are enough to share it between threads.
      const std::uint64_t result = slot.load(kRelaxed) ^ key;
      pass.to[at] = result <= 0xff ? static_cast<std::uint8_t>(result) : learn(word, key, slot);
    }
  }
}

[[gnu::noinline]] std::uint8_t CellRule::learn(std::uint64_t word, std::uint64_t key,
                                               std::atomic<std::uint64_t>& slot) const {
  Block block{};
  std::memcpy(block.data(), &word, sizeof word);
  block.back() = static_cast<std::uint8_t>(key >> 8);
  const std::uint8_t result = next(block);
  slot.store(key | result, kRelaxed);
  return result;
}

}  // namespace hashlife
