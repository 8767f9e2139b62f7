#include "engine/jobs/curve.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <deque>

#include "engine/core/limits.h"

namespace hashlife {
namespace {

// A range with no stride is sampled if it has more generations than this.
constexpr int kMostUnsampled = 1 << 14;
// It then gets from one to two times so many samples, about one for each pixel.
constexpr int kSamplesLog2 = 9;

// The generations of a request, with samples in place of its long ranges. They lie at multiples of
// a power of two from the pattern's own generation, which the engine reaches in one jump each.
class Sampler {
 public:
  Sampler(const Plot& request, const BigInt& own)
      : request_(request), own_(own), cursor_(request.generations.from(own)) {
    for (const Generations::Range& range : request.generations.ranges()) {
      const BigInt origin = range.relative ? 0 : own;
      if (!range.strided && range.last - range.first > kMostUnsampled)
        long_ranges_.emplace_back(range.first - origin, range.last - origin);
    }
  }

  [[nodiscard]] bool samples() const { return !long_ranges_.empty(); }
  // Whether the request asks for all the generations from one to the other.
  [[nodiscard]] bool is_free_between(const BigInt& one, const BigInt& other) const {
    return std::ranges::any_of(long_ranges_, [&](const auto& range) {
      return range.first <= one - own_ && other - own_ <= range.second;
    });
  }

  std::optional<BigInt> next() {
    for (;;) {
      auto generation = cursor_.next();
      if (!generation) return generation;

      const BigInt time = *generation - own_;
      for (const auto& [first, last] : long_ranges_) {
        if (time < first || time >= last) continue;
        const int bits = stride_log2(time, first, last);
        cursor_.skip_to(own_ + std::min(((time >> bits) + 1) << bits, last));

        break;
      }
      if (request_.divisor_power == 0 || *generation != 0) return generation;
    }
  }

 private:
  [[nodiscard]] int stride_log2(const BigInt& time, const BigInt& first, const BigInt& last) const {
    const int widest = (last - first).bit_width() - 1 - kSamplesLog2;
    // The strides start short, since much may happen early.
    constexpr int kEarlyBits = 40;
    const int bits = (time - first).bit_width();
    if (request_.logarithmic_x != true)
      return bits > kEarlyBits ? widest : std::clamp(bits - 4, 0, widest);
    const int octaves = (last + own_).bit_width() - (first + own_).bit_width() + 1;
    const int samples_in_octave_log2 = std::max(kSamplesLog2 + 1 - BigInt(octaves).bit_width(), 0);
    return std::max(
        (time + own_).bit_width() - 1 - samples_in_octave_log2 + (octaves >> (kSamplesLog2 + 1)),
        0);
  }

  const Plot& request_;
  BigInt own_;
  Generations::Cursor cursor_;
  std::vector<std::pair<BigInt, BigInt>> long_ranges_;  // Counted from `own_`.
};

class CurveTracer {
 public:
  CurveTracer(const Plot& request, const Progress& progress, Series& series)
      : request_(request), progress_(progress), points_(series.points), sampled_(&series.sampled) {}

  void trace(const Pattern& start) {
    const std::int64_t count = count_from(start);
    std::optional<Pattern> end;
    if (request_.until) end = end_of_curve(start);
    // The samples are spread over the part of a range that is left.
    Plot shortened = request_;
    if (end)
      shortened.generations = request_.generations.up_to(end->generation(), start.generation());
    Sampler sampler(shortened, start.generation());
    *sampled_ = sampler.samples();
    Pattern now = start;
    for (std::int64_t number = 0; const auto goal = sampler.next(); ++number) {
      Sample sample = sample_at(now, *goal);
      now = sample.pattern;
      if (!sampler.samples()) {
        add_thinned(sample.point, number, count);
        continue;
      }
      points_.push_back(sample.point);
      if (!recent_.empty() && !sampler.is_free_between(recent_.back().point.generation, *goal))
        recent_.clear();
      recent_.push_back(std::move(sample));
      if (recent_.size() < 3) continue;
      close_in(recent_[0], recent_[1], recent_[2]);
      recent_.pop_front();
    }
    if (points_.empty()) throw Error(Failure::kUsage, "dividing by t needs a generation after 0");
    if (request_.until && !end) throw never_met(*request_.until, request_.generations, start);
  }

 private:
  struct Sample {
    Pattern pattern;
    Series::Point point;
  };

  [[nodiscard]] std::int64_t count_from(const Pattern& start) const {
    std::int64_t count = 0;
    for (Sampler sampler(request_, start.generation()); sampler.next();) {
      if (++count > std::int64_t{limits::kPlotPoints}) {
        throw Error(Failure::kUsage,
                    absl::StrCat("a plot takes at most ", limits::kPlotPoints,
                                 " generations; give the range a longer stride, or none"));
      }
    }

    return count;
  }

  // While it searches, some of the generations that it passes stand in for the curve, in case it is
  // stopped.
  std::optional<Pattern> end_of_curve(const Pattern& start) {
    BigInt due = std::max(*request_.generations.from(start.generation()).next(),
                          BigInt(request_.divisor_power > 0 ? 1 : 0));
    const Watch watch = {[&](const Pattern& reached) {
      if (reached.generation() < due) return;
      points_.push_back({reached.generation(), request_.selection.of(reached).population()});
      due = reached.generation() + (reached.generation() - points_.front().generation) / 64 + 1;
    }};
    auto end = first_where(start, request_.generations, request_.selection, *request_.until, watch);
    points_.clear();
    return end;
  }

  [[nodiscard]] Sample sample_at(const Pattern& earlier, const BigInt& goal) const {
    const Pattern pattern =
        earlier.advance(goal - earlier.generation(), watch_for(progress_, goal));
    return {pattern, {goal, request_.selection.of(pattern).population()}};
  }

  // Of each run of points that is too narrow to show, only the lowest and the highest stay. The
  // runs start short, for a logarithmic axis.
  void add_thinned(const Series::Point& point, std::int64_t number, std::int64_t count) {
    constexpr int kRuns = 4096;
    constexpr int kRunsInOctave = 128;
    points_.push_back(point);
    if (number >= run_end_ || number + 1 == count) {
      run_start_ = std::ssize(points_) - 1;
      run_end_ = number + std::min(count / kRuns, number / kRunsInOctave);
    } else if (std::ssize(points_) - run_start_ > 2) {
      const auto run = points_.begin() + run_start_;
      const auto [low, high] =
          std::ranges::minmax_element(run, points_.end(), {}, &Series::Point::population);
      points_.erase(run + (3 - (low - run) - (high - run)));
    }
  }

  // Where the middle sample is a peak or a trough, the true one may lie on either side of it. This
  // halves the gaps around it until the curve no longer moves visibly.
  void close_in(Sample before, Sample middle, Sample after) {
    constexpr int kVisibleShare = 20;
    constexpr int kMostPoints = 16 << kSamplesLog2;
    const int sign = middle.point.population > before.point.population ? 1 : -1;
    const auto lead = [&](const Sample& one, const Sample& other) {
      return (one.point.population - other.point.population) * sign;
    };
    if (lead(middle, before) <= 0 || lead(middle, after) < 0) return;
    const auto halfway = [&](const Sample& from, const Sample& to) {
      const BigInt gap = to.point.generation - from.point.generation;
      if (gap == 1) return from;
      Sample sample = sample_at(
          from.pattern, from.point.generation + BigInt::power_of_two((gap - 1).bit_width() - 1));
      points_.insert(std::ranges::upper_bound(points_, sample.point.generation, {},
                                              &Series::Point::generation),
                     sample.point);
      return sample;
    };
    while (after.point.generation - before.point.generation > 2 && points_.size() < kMostPoints &&
           std::max(lead(middle, before), lead(middle, after)) * kVisibleShare >
               middle.point.population) {
      Sample left = halfway(before, middle);
      Sample right = halfway(middle, after);
      if (lead(left, middle) > 0 && lead(left, right) >= 0) {
        after = std::exchange(middle, std::move(left));
      } else if (lead(right, middle) > 0) {
        before = std::exchange(middle, std::move(right));
      } else {
        before = std::move(left);
        if (right.point.generation != middle.point.generation) after = std::move(right);
      }
    }
  }

  const Plot& request_;
  const Progress& progress_;
  Vector<Series::Point>& points_;
  bool* sampled_;
  std::deque<Sample> recent_;
  std::int64_t run_start_ = 0;  // In `points_`.
  std::int64_t run_end_ = 0;    // Among the generations.
};

}  // namespace

void trace_curve(const Pattern& start, const Plot& request, const Progress& progress,
                 Series& series) {
  CurveTracer(request, progress, series).trace(start);
}

}  // namespace hashlife
