#pragma once

#include <cstddef>
#include <functional>
#include <vector>

namespace hashlife {

// Counts the bytes that one universe holds, to keep it within its memory limit. Whatever grows with
// the pattern is charged here before it is allocated. It is not thread-safe: during a jump, a
// thread may charge only while it has paused all the others.
class Budget {
 public:
  // Called when a charge would not fit, with the number of bytes that it should free. The memo uses
  // this to shrink when something else needs the room.
  using Reclaim = std::function<void(std::size_t)>;

  explicit Budget(std::size_t limit) : limit_(limit) {}

  // Counts `bytes` as used, reclaiming memory if need be. Throws Failure::kMemory if they do not
  // fit.
  void charge(std::size_t bytes);
  void refund(std::size_t bytes) { used_ -= bytes; }
  [[noreturn]] static void exhausted();

  [[nodiscard]] std::size_t limit() const { return limit_; }
  [[nodiscard]] std::size_t unused() const { return limit_ - used_; }
  // The largest charge that could succeed: the unused bytes plus those that can be reclaimed.
  [[nodiscard]] std::size_t available() const { return unused() + reclaimable_; }

  void on_shortage(Reclaim reclaim) { reclaim_ = std::move(reclaim); }
  void set_reclaimable(std::size_t bytes) { reclaimable_ = bytes; }

  // Allocates memory for a container and charges for it. Large blocks bypass malloc, which would
  // keep them resident after they are freed.
  void* allocate(std::size_t bytes);
  void deallocate(void* block, std::size_t bytes);

 private:
  std::size_t limit_;
  std::size_t used_ = 0;
  std::size_t reclaimable_ = 0;
  Reclaim reclaim_;
};

// A charge for memory that is allocated elsewhere, refunded on destruction.
class Charge {
 public:
  explicit Charge(Budget& budget) : budget_(&budget) {}
  Charge(const Charge&) = delete;
  Charge& operator=(const Charge&) = delete;
  ~Charge() { budget_->refund(bytes_); }

  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  void add(std::size_t bytes) { set(bytes_ + bytes); }
  void set(std::size_t bytes) {
    if (bytes > bytes_) {
      budget_->charge(bytes - bytes_);
    } else {
      budget_->refund(bytes_ - bytes);
    }
    bytes_ = bytes;
  }

 private:
  Budget* budget_;
  std::size_t bytes_ = 0;
};

// A standard allocator that charges what it allocates to a Budget.
template <typename T>
class Allocator {
 public:
  using value_type = T;  // NOLINT(readability-identifier-naming)

  Allocator(Budget& budget) : budget_(&budget) {}  // NOLINT(google-explicit-constructor)
  template <typename Other>
  Allocator(const Allocator<Other>& other)  // NOLINT(google-explicit-constructor)
      : budget_(&other.budget()) {}

  T* allocate(std::size_t count) {
    static_assert(alignof(T) <= alignof(std::max_align_t));
    return static_cast<T*>(budget_->allocate(count * kSize));
  }
  void deallocate(T* block, std::size_t count) { budget_->deallocate(block, count * kSize); }

  [[nodiscard]] Budget& budget() const { return *budget_; }
  friend bool operator==(const Allocator&, const Allocator&) = default;

 private:
  static constexpr std::size_t kSize = sizeof(T);  // NOLINT(bugprone-sizeof-expression)

  Budget* budget_;
};

template <typename T>
using Vector = std::vector<T, Allocator<T>>;

}  // namespace hashlife
