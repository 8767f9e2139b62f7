#include "engine/step/signals/zone_recursion.h"

#include <absl/cleanup/cleanup.h>

#include "engine/step/way/costs.h"

namespace hashlife {
namespace {

// The signals of an oscillator never reach the rim. So a zone also stops after so many moves, or
// after so many ticks if it is of leaves. Each level can then go that many times as far as the one
// below.
constexpr int kMostMoves = 32;
constexpr std::int64_t kMostTicksOfLeaves = 32;
// An inner zone takes in all that lies within an eighth of a quarter's side of its signals. That is
// no less than a tick's reach, so they are in its interior.
constexpr int kMarginPartLog2 = 3;
constexpr std::int64_t kLeastMargin = 2;
// A zone of more squares holds a crowd of signals, which other ways step faster.
constexpr std::size_t kMostSquares = 1 << 14;

// Visits each square of a zone with the first of its northern and of its southern quarters.
template <typename Visit>
void each_with_quarters(Zone& zone, Zone& quarters, Visit visit) {
  Area{0, 0, zone.columns, zone.rows}.each([&](std::int64_t x, std::int64_t y) {
    visit(zone.at(x, y), &quarters.at(2 * x, 2 * y), &quarters.at(2 * x, 2 * y + 1));
  });
}

void cut_into_quarters(const Store& store, Zone& zone, Zone& quarters) {
  quarters.level = zone.level - 1;
  quarters.columns = 2 * zone.columns;
  quarters.rows = 2 * zone.rows;
  quarters.squares.resize(4 * zone.squares.size());
  quarters.signals.swap(zone.signals);
  each_with_quarters(zone, quarters, [&](Id square, Id* north, Id* south) {
    const auto children = store.quad(square).children();
    std::copy_n(children.data(), 2, north);
    std::copy_n(children.data() + 2, 2, south);
  });
}

void join_quarters(Store& store, Zone& quarters, Zone& zone) {
  zone.signals.swap(quarters.signals);
  each_with_quarters(zone, quarters, [&](Id& square, const Id* north, const Id* south) {
    const Quad quad = {north[0], north[1], south[0], south[1]};
    if (quad != store.quad(square)) square = store.intern(quad);
  });
}

}  // namespace

ZoneRecursion::ZoneRecursion(Store& store, Kernel kernel)
    : RootSet(store),
      kernel_(std::move(kernel)),

      cells_(store),
      memo_(store.budget()),
      outermost_(store.budget()),
      stop_check_(store.control()) {}

std::int64_t ZoneRecursion::advance(Zone& zone, std::int64_t most_ticks, double allowance,
                                    Work& work) {
  frames_.resize(kHighestLevel + 1, Frame(store().budget()));
  work_ = &work;
  const absl::Cleanup when_done = [this] { work_ = nullptr; };
  allowance_ = allowance;
  // The copy is rooted, and leaves the caller's zone whole if this throws.
  outermost_ = zone;
  const std::int64_t ticks = compute(outermost_, most_ticks, Reach::kAsFarAsItCan);
  zone = outermost_;
  return ticks;
}

std::int64_t ZoneRecursion::solve(Zone& zone, std::int64_t ticks, Reach reach) {
  stop_check_.poll();
  const auto squares = static_cast<double>(zone.squares.size());
  work_->cost += costs::kZoneLookup + costs::kZoneLookupPerSquare * squares;
  const std::int64_t asked = reach == Reach::kExactly ? ticks : ZoneMemo::kAnyTicks;
  if (const std::optional<std::int64_t> known = memo_.advance(zone, asked)) return *known;

  work_->cost += costs::kZone + costs::kZonePerSquare * squares;
  work_->squares += 1;
  if (work_->cost > allowance_ || zone.squares.size() > kMostSquares) throw Overrun();
  const Vector<Id>& before = frames_[zone.level].before = zone.squares;
  const std::int64_t gone = compute(zone, ticks, reach);
  assert(reach != Reach::kExactly || gone == ticks || zone.signals.empty());
  // A run that only the limit has stopped would hold later ones back.
  if (reach == Reach::kExactly || gone < ticks) memo_.remember(before, asked, zone, gone);
  return gone;
}

std::int64_t ZoneRecursion::compute(Zone& zone, std::int64_t ticks, Reach reach) {
  const bool exactly = reach == Reach::kExactly;
  if (zone.level == kernel_.rule().leaf_level())
    return cells_.advance(kernel_, zone, exactly ? ticks : std::min(ticks, kMostTicksOfLeaves),
                          *work_);

  const int tick = tick_under(kernel_);
  Frame& frame = frames_[zone.level];
  Zone& quarters = frame.quarters;
  frame.now = 0;
  frame.count = 0;
  // 1. Cut the squares into quarters.
  cut_into_quarters(store(), zone, quarters);
  for (int moves = 0;
       frame.now < ticks && (exactly || moves < kMostMoves) && quarters.holds_signals(tick);
       ++moves) {
    // 2. Give each signal an inner zone.
    while (!quarters.signals.empty()) enclose_signal(frame);
    if (frame.count == 0) break;
    // 3. Find when each ends.
    std::int64_t first_end = ticks;
    for (Inner& inner : frame.inners()) {
      if (inner.end == inner.start)
        inner.end += run_inner(frame, inner, ticks - frame.now, Reach::kAsFarAsItCan);
      first_end = std::min(first_end, inner.end);
    }
    // 4. Go to the first of those times.
    frame.now = first_end;
    for (std::size_t i = frame.count; i-- > 0;) {
      if (frame.pool[i].end == frame.now) end_inner(frame, i);
    }
  }
  while (frame.count > 0) end_inner(frame, frame.count - 1);
  join_quarters(store(), quarters, zone);
  return frame.now;
}

// Puts one of the frame's signals into an inner zone. That may set others free.
void ZoneRecursion::enclose_signal(Frame& frame) {
  Zone& quarters = frame.quarters;
  const Area signal = quarters.signals.back();
  quarters.signals.pop_back();
  work_->cost += costs::kSignalPlacing * static_cast<double>(frame.count + 4);
  const std::int64_t margin =
      std::max(std::int64_t{1} << quarters.level >> kMarginPartLog2, kLeastMargin);
  Area place = signal.widened(margin)
                   .in_squares(quarters.level)
                   .cropped({0, 0, quarters.columns, quarters.rows});
  frame.joined.assign(1, signal);
  for (std::size_t i = frame.count; i-- > 0;) {
    Inner& other = frame.pool[i];
    if (!place.meets(other.place)) continue;
    if (other.start < frame.now) {
      end_inner(frame, i);
      continue;
    }
    // Neither has begun, so the two become one. If that is larger, it may meet those already
    // passed.
    if (other.place.contains(place)) {
      other.signals.insert(other.signals.end(), frame.joined.begin(), frame.joined.end());
      return;
    }
    place = place.hull(other.place);
    frame.joined.insert(frame.joined.end(), other.signals.begin(), other.signals.end());
    frame.drop(i);
    i = frame.count;
  }
  if (frame.count == frame.pool.size()) frame.pool.emplace_back(store().budget());
  Inner& inner = frame.pool[frame.count++];
  inner.place = place;
  inner.start = inner.end = frame.now;
  inner.signals.swap(frame.joined);
}

// Runs an inner zone from its start.
std::int64_t ZoneRecursion::run_inner(Frame& frame, Inner& inner, std::int64_t ticks, Reach reach) {
  Zone& zone = inner.zone;
  zone.level = frame.quarters.level;
  zone.columns = inner.place.width();
  zone.rows = inner.place.height();
  zone.squares.resize(zone.columns * zone.rows);
  inner.place.each([&, next = zone.squares.data()](std::int64_t x, std::int64_t y) mutable {
    *next++ = frame.quarters.at(x, y);
  });
  zone.signals.clear();
  for (const Area& signal : inner.signals)
    zone.signals.push_back(
        signal.moved(-(inner.place.left << zone.level), -(inner.place.top << zone.level)));
  return solve(zone, ticks, reach);
}

// Ends an inner zone at the present tick, and gives its squares and signals back to the frame.
void ZoneRecursion::end_inner(Frame& frame, std::size_t index) {
  Inner& inner = frame.pool[index];
  if (inner.end != frame.now) run_inner(frame, inner, frame.now - inner.start, Reach::kExactly);
  const Zone& zone = inner.zone;
  inner.place.each([&, next = zone.squares.data()](std::int64_t x, std::int64_t y) mutable {
    frame.quarters.at(x, y) = *next++;
  });
  for (const Area& signal : zone.signals)
    frame.quarters.signals.push_back(
        signal.moved(inner.place.left << zone.level, inner.place.top << zone.level));
  frame.drop(index);
}

// During a call, what earlier zones have left in the frames is kept too, so no id in them is dead.
void ZoneRecursion::keep_needed(Marker& marker) const {
  if (work_ == nullptr) return;
  const auto keep = [&](std::span<const Id> squares) {
    for (const Id square : squares) marker.keep(square);
  };
  keep(outermost_.squares);
  for (const Frame& frame : frames_) {
    keep(frame.before);
    keep(frame.quarters.squares);
    for (const Inner& inner : frame.pool) keep(inner.zone.squares);
  }
}

void ZoneRecursion::forget_dead(const Marker& /*marker*/, ParallelFor /*parallel_for*/) {
  memo_.clear();
  if (work_ != nullptr) return;
  frames_.clear();
  cells_ = ZoneCells(store());
}

}  // namespace hashlife
