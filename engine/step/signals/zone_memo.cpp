#include "engine/step/signals/zone_memo.h"

#include <bit>

namespace hashlife {
namespace {

std::uint64_t shape_of(const Zone& zone) {
  return zone.columns << 32 | zone.rows << 8 | zone.level;
}

// The map mixes it further.
std::uint64_t hash_of(std::uint64_t shape, std::span<const Id> squares, std::int64_t asked) {
  constexpr std::uint64_t kFactor = 0x9e3779b97f4a7c15;
  std::uint64_t hash = shape * kFactor + asked;
  for (const Id square : squares) hash = std::rotl(hash * kFactor, 32) + square;
  return hash;
}

template <typename T>
const T* as(const void* place) {
  return static_cast<const T*>(place);
}

}  // namespace

ZoneMemo::ZoneMemo(Budget& budget)
    : most_bytes_(budget.limit() / 4), records_(budget, most_bytes_), places_(budget) {}

std::optional<std::int64_t> ZoneMemo::advance(Zone& zone, std::int64_t asked) const {
  const auto place = places_.find(hash_of(shape_of(zone), zone.squares, asked));
  if (place == places_.end()) return std::nullopt;
  const auto* header = as<Header>(records_.as<std::byte>() + place->second);
  const auto* before = as<Id>(header + 1);
  if (header->asked != asked || header->shape != shape_of(zone) ||
      !std::equal(zone.squares.begin(), zone.squares.end(), before))
    return std::nullopt;
  const Id* after = before + zone.squares.size();
  std::copy_n(after, zone.squares.size(), zone.squares.begin());
  const auto* signals = as<Area>(after + zone.squares.size());
  zone.signals.assign(signals, signals + header->signals);
  return header->ticks;
}

void ZoneMemo::remember(std::span<const Id> before, std::int64_t asked, const Zone& after,
                        std::int64_t ticks) {
  const Header header = {asked, ticks, shape_of(after), after.signals.size()};
  const std::array<std::span<const std::byte>, 4> pieces = {
      std::as_bytes(std::span(&header, 1)), std::as_bytes(before),
      std::as_bytes(std::span(after.squares)), std::as_bytes(std::span(after.signals))};
  std::size_t end = used_;
  for (const auto piece : pieces) end += piece.size();
  if (end > most_bytes_) return clear();
  if (end > records_.size()) records_.resize(std::min(end + end / 4, most_bytes_));
  places_[hash_of(header.shape, before, asked)] = used_;
  for (const auto piece : pieces) {
    std::ranges::copy(piece, records_.as<std::byte>() + used_);
    used_ += piece.size();
  }
}

void ZoneMemo::clear() {
  places_.clear();
  records_.resize(0);
  used_ = 0;
}

}  // namespace hashlife
