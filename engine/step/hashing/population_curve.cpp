#include "engine/step/hashing/population_curve.h"

#include <bit>
#include <limits>

#include "engine/core/hash_map.h"
#include "engine/tree/edit.h"

namespace hashlife {
namespace {

// The pattern is counted in pieces of so many generations. Longer pieces are quicker, but each
// square then takes more memory.
constexpr std::size_t kShortestPiece = 8;
constexpr std::size_t kLongestPiece = 128;
// All counts are dropped once they take so many times what the largest piece has needed, or what a
// small one does. Pieces grow while there is room for that many.
constexpr std::size_t kPiecesKept = 16;
constexpr std::size_t kBytesOfSmallPiece = std::size_t{2} << 20;
constexpr std::size_t kMostCountBytes = std::size_t{256} << 20;
constexpr std::size_t kGrowthBytes = std::size_t{256} << 10;
// The middle of a larger square could hold more cells than a count does.
constexpr int kHighestCountedLevel = 32;

// Counts the cells in each quarter of a square's middle, in each generation. Quarters are the
// least that will do, since the nine squares of the first stage have only parts of their middles
// in the square's own.
class QuarterCounts : public RootSet {
 public:
  // Four lists of equal length, one after the other.
  using Counts = std::span<const std::int64_t>;

  QuarterCounts(Store& store, Recursion& recursion, const Kernel& kernel, std::size_t most_bytes)
      : RootSet(store),
        recursion_(&recursion),
        kernel_(&kernel),
        known_(Allocator<Id>(store.budget())),
        counts_(store.budget(), most_bytes),
        stop_check_(store.control()) {}

  // For the generations of the step, but no more than `most`, which is a power of two. An empty
  // square has no lists.
  Counts of(const Step& step, const Quad& square, std::size_t most) {
    if (square.empty()) return {};
    const std::size_t whole = std::size_t{1} << (step.level - 2);
    const std::size_t length = std::min(most, whole);
    if (const auto known = known_.find({square, length}); known != known_.end())
      return {known->second, 4 * length};
    stop_check_.poll();
    const std::span<std::int64_t> counts = new_counts(length);
    if (step.second == nullptr) {
      count_base_case(square, counts);
    } else {
      count_first_stage(*step.second, square, counts);
      if (length == whole) count_second_stage(*step.second, square, counts);
    }
    known_.try_emplace({square, length}, counts.data());
    return counts;
  }

  [[nodiscard]] std::size_t bytes() const { return used_ * sizeof(std::int64_t); }
  void clear() {
    known_.clear();
    used_ = 0;
  }

  // The counts themselves stay, since some may be in use.
  void forget_dead(const Marker& /*marker*/, ParallelFor /*parallel_for*/) override {
    known_.clear();
  }

 private:
  template <typename T>
  static std::span<T> quarter_of(std::span<T> counts, std::size_t quarter) {
    return counts.subspan(quarter * (counts.size() / 4), counts.size() / 4);
  }
  static void add(Counts more, std::span<std::int64_t> sums) {
    std::ranges::transform(more, sums, sums.begin(), std::plus());
  }

  std::span<std::int64_t> new_counts(std::size_t length) {
    const std::size_t first = std::exchange(used_, used_ + 4 * length);
    if (bytes() > counts_.size()) counts_.resize_to_fill(round_up(bytes(), kGrowthBytes));
    const std::span counts(counts_.as<std::int64_t>() + first, 4 * length);
    std::ranges::fill(counts, 0);
    return counts;
  }

  // Each quarter of the middle is where the middles of four of the nine meet.
  void count_first_stage(const Step& below, const Quad& square, std::span<std::int64_t> counts) {
    std::array<Counts, 9> nine;
    std::ranges::transform(store().windows(square), nine.begin(),
                           [&](const Quad& part) { return of(below, part, counts.size() / 4); });
    for (std::size_t quarter = 0; quarter < 4; ++quarter) {
      for (std::size_t member = 0; member < 4; ++member) {
        add(quarter_of(nine[kGroupOfNine[quarter] + kGroupOfNine[member]], 3 - member),
            quarter_of(counts, quarter));
      }
    }
  }

  // Each quarter is then the whole middle of one of the four.
  void count_second_stage(const Step& below, const Quad& square, std::span<std::int64_t> counts) {
    Worker& worker = recursion_->workers().front();
    Worker::Frame frame(worker);
    Id* nine = frame.ids(9);
    recursion_->solve(worker, below, store().windows(square), nine);
    const std::size_t half = counts.size() / 8;
    for (std::size_t quarter = 0; quarter < 4; ++quarter) {
      const Id* first = nine + kGroupOfNine[quarter];
      const Counts later = of(below, {first[0], first[1], first[3], first[4]}, half);
      for (std::size_t part = 0; part < 4; ++part)
        add(quarter_of(later, part), quarter_of(counts, quarter).last(half));
    }
  }

  void count_base_case(const Quad& square, std::span<std::int64_t> counts) const {
    constexpr std::size_t kSide = kLeafSide / 2;
    SquareRows rows = rows_of(store(), square);
    for (std::size_t done = 0; done < counts.size() / 4; ++done) {
      kernel_->advance_rows(rows, static_cast<int>(done));
      for (std::size_t quarter = 0; quarter < 4; ++quarter) {
        std::uint64_t cells = 0;
        for (const std::uint32_t row : std::span(rows).subspan(kSide + quarter / 2 * kSide, kSide))
          cells = cells << kSide | static_cast<std::uint8_t>(row >> (kSide + quarter % 2 * kSide));
        quarter_of(counts, quarter)[done] = std::popcount(cells);
      }
    }
  }

  Recursion* recursion_;
  const Kernel* kernel_;
  HashMap<std::pair<Quad, std::size_t>, const std::int64_t*> known_;  // By square and length.
  PageArray counts_;
  std::size_t used_ = 0;
  StopCheck stop_check_;
};

}  // namespace

std::vector<std::int64_t> population_curve(Hashing& hashing, const Kernel& kernel, Tree tree,
                                           std::size_t length) {
  std::vector<std::int64_t> curve;
  curve.reserve(length + kLongestPiece);
  try {
    const std::size_t room_bytes = std::min(kMostCountBytes, tree.store().budget().limit() / 8);
    QuarterCounts counter(tree.store(), hashing.recursion(), kernel, room_bytes);

    std::size_t most_bytes = 0;
    for (std::size_t piece = kShortestPiece; curve.size() < length;) {
      const auto generations = static_cast<std::int64_t>(piece);
      // The middle must hold all that the pattern can reach.
      const Tree room = padded(padded_around(tree, tree.square().widened(generations)));
      if (room.level() > kHighestCountedLevel) break;
      if (counter.bytes() > kPiecesKept * std::max(most_bytes, kBytesOfSmallPiece) ||
          counter.bytes() + most_bytes > room_bytes)
        counter.clear();
      const std::size_t before = counter.bytes();
      hashing.recursion().start_jump(kernel, std::numeric_limits<std::uint64_t>::max());
      const QuarterCounts::Counts counts = counter.of(hashing.plan_full_speed(kernel, room.level()),
                                                      Quad(tree.store().quad(room.root())), piece);
      curve.resize(curve.size() + piece);
      for (std::size_t i = 0; i < counts.size(); ++i)
        curve[curve.size() - piece + (i & (piece - 1))] += counts[i];
      if (!tree.empty()) tree = hashing.advance({tree, kernel, 0}, {.limit = generations}).tree;

      most_bytes = std::max(most_bytes, counter.bytes() - before);
      if (most_bytes * kPiecesKept < room_bytes && piece < kLongestPiece &&
          curve.size() + 4 * piece <= length)
        piece *= 2;
    }
  } catch (const Error& error) {
    // The caller can still count the rest one by one.
    if (error.failure() != Failure::kMemory) throw;
  }
  curve.resize(std::min(curve.size(), length));
  return curve;
}

}  // namespace hashlife
