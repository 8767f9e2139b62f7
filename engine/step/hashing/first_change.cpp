#include "engine/step/hashing/first_change.h"

#include <limits>

#include "engine/core/hash_map.h"
#include "engine/tree/edit.h"
#include "engine/tree/packing.h"

namespace hashlife {
namespace {

class ChangeSearch : public RootSet {
 public:
  ChangeSearch(Store& store, Recursion& recursion, const Kernel& kernel)
      : RootSet(store),
        recursion_(&recursion),
        kernel_(&kernel),
        quiet_(Allocator<Id>(store.budget())),
        results_(store.budget()),
        stop_check_(store.control()) {}

  // `region` counts from the corner of the square. Only the part in its middle is watched.
  std::optional<BigInt> within(const Step& step, const Quad& square, const Rect& region,
                               const BigInt& limit) {
    if (square.empty() || limit <= 0) return std::nullopt;
    const BigInt quarter = BigInt::power_of_two(step.level - 2);
    const std::optional<Rect> watched =
        overlap(region, {quarter, quarter, quarter * 2, quarter * 2});
    if (!watched) return std::nullopt;
    const Key key = {square, watched->x, watched->y, watched->width, watched->height};
    if (quiet_.find(key) != quiet_.end()) return std::nullopt;
    stop_check_.poll();
    std::optional<BigInt> change = step.second == nullptr
                                       ? in_base_case(step, square, *watched, limit)
                                       : in_both_stages(step, square, *watched, limit);
    if (!change && limit >= generations_of(step)) remember(key);
    return change;
  }

  void keep_needed(Marker& marker) const override {
    for (const Id id : results_) marker.keep(id);
  }
  void forget_dead(const Marker& /*marker*/, ParallelFor /*parallel_for*/) override {
    quiet_.clear();
  }

 private:
  using Key = std::tuple<Quad, BigInt, BigInt, BigInt, BigInt>;

  [[nodiscard]] BigInt generations_of(const Step& step) const {
    return BigInt::power_of_two(step.level - kernel_->level() + kernel_->generations_log2());
  }

  void remember(const Key& key) {
    constexpr std::size_t kBytesEach =
        1024;  // With its share of a table that is growing, and room for all else.
    if (quiet_.size() > store().budget().limit() / kBytesEach) quiet_.clear();
    quiet_.try_emplace(key, true);
  }

  std::optional<BigInt> in_both_stages(const Step& step, const Quad& square, const Rect& watched,
                                       const BigInt& limit) {
    const Step& below = *step.second;
    const BigInt quarter = BigInt::power_of_two(step.level - 2);
    std::optional<BigInt> first;
    const auto look = [&](const Quad& part, const BigInt& x, const BigInt& y, const BigInt& most) {
      if (auto change = within(below, part, watched.moved(-x, -y), first ? *first - 1 : most))
        first = std::move(change);
    };
    for (int i = 0; i < 9; ++i)
      look(store().windows(square)[i], quarter * (i % 3), quarter * (i / 3), limit);
    const BigInt half = generations_of(below);
    if (first || limit <= half) return first;

    const std::size_t nine = results_.size();
    const absl::Cleanup drop = [&] { results_.resize(nine); };
    results_.resize(nine + 9, kEmpty);
    for (int i = 0; i < 4; ++i) {
      const BigInt x = (quarter >> 1) + quarter * (i % 2);
      const BigInt y = (quarter >> 1) + quarter * (i / 2);
      if (overlap(watched, {x + (quarter >> 1), y + (quarter >> 1), quarter, quarter}))
        look(group_of(below, square, kGroupOfNine[i], nine), x, y, limit - half);
    }
    return first ? std::optional(*first + half) : std::nullopt;
  }

  // Four of the nine results, from `corner` on. They stay rooted in the nine places from `nine`.
  [[gnu::noinline]] Quad group_of(const Step& step, const Quad& square, int corner,
                                  std::size_t nine) {
    std::array<Id, 4> four{};
    for (std::size_t i = 0; i < four.size(); ++i) {
      const int place = corner + kGroupOfNine[i];
      four[i] = *recursion_->result(*kernel_, step, store().windows(square)[place],
                                    std::numeric_limits<std::int64_t>::max());
      results_[nine + place] = four[i];
    }
    return quad_at(four.data());
  }

  [[gnu::noinline]] std::optional<BigInt> in_base_case(const Step& step, const Quad& square,
                                                       const Rect& watched, const BigInt& limit) {
    const std::vector<Leaf> masks = masks_for(step, watched);
    std::vector<Leaf> start(masks.size());
    std::vector<Leaf> later(masks.size());
    kernel_->advance_squares(store(), {&square, 1}, 0, start.data());
    for (int generations = 1; generations <= step.generations && generations <= limit;
         ++generations) {
      kernel_->advance_squares(store(), {&square, 1}, generations, later.data());
      for (std::size_t i = 0; i < masks.size(); ++i) {
        for (std::size_t y = 0; y < kLeafSide; ++y) {
          if (((start[i].rows[y] ^ later[i].rows[y]) & masks[i].rows[y]) != 0) return generations;
        }
      }
    }
    return std::nullopt;
  }

  // The watched bits of each leaf of the middle, in the order in which the kernel writes those.
  [[nodiscard]] std::vector<Leaf> masks_for(const Step& step, const Rect& watched) const {
    const int leaf_level = kernel_->rule().leaf_level();
    const int bits_in_cell_log2 = kLeafLevel - leaf_level;
    const auto bits_between = [&](const BigInt& start, const BigInt& size,
                                  std::int64_t leaf_start) {
      const auto below = [&](const BigInt& cell) {
        return (1U << std::clamp<std::int64_t>(
                    (*cell.to_int64() - leaf_start) * (1 << bits_in_cell_log2), 0, kLeafSide)) -
               1;
      };
      return below(start + size) & ~below(start);
    };
    std::vector<Leaf> masks(kernel_->leaves_in_middle());
    for (std::size_t i = 0; i < masks.size(); ++i) {
      std::int64_t x = std::int64_t{1} << (step.level - 2);
      std::int64_t y = x;
      for (std::size_t rest = i, side = std::size_t{1} << leaf_level; rest != 0;
           rest /= 4, side *= 2) {
        x += static_cast<std::int64_t>(rest % 2 * side);
        y += static_cast<std::int64_t>(rest / 2 % 2 * side);
      }
      const unsigned rows = bits_between(watched.y, watched.height, y);
      for (std::size_t row = 0; row < kLeafSide; ++row)
        masks[i].rows[row] = static_cast<std::uint16_t>((rows >> row & 1) *
                                                        bits_between(watched.x, watched.width, x));
    }
    return masks;
  }

  Recursion* recursion_;
  const Kernel* kernel_;
  HashMap<Key, bool> quiet_;
  Vector<Id> results_;
  StopCheck stop_check_;
};

}  // namespace

std::optional<BigInt> first_change(Hashing& hashing, const Kernel& kernel, const Tree& tree,
                                   const Rect& region, const BigInt& limit) {
  // The middle must hold the region, and the step must reach the limit.
  Tree room = padded(padded_around(tree, region));
  while (room.level() - kernel.level() + kernel.generations_log2() <
         std::max(limit.bit_width(), kernel.generations_log2() + 1))
    room = padded(room);
  Store& store = tree.store();
  const Step& step = hashing.plan_full_speed(kernel, room.level());
  ChangeSearch search(store, hashing.recursion(), kernel);
  // Its frames are larger than those of most walks.
  return store.with_stack_for(room.level() * 4, [&] {
    return search.within(step, Quad(store.quad(room.root())), region.moved(-room.x(), -room.y()),
                         limit);
  });
}

}  // namespace hashlife
