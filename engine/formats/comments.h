#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "engine/core/budget.h"
#include "engine/formats/input.h"

namespace hashlife {

// For text that is written to a file, from `start` on. Golly ends a line at 0xff, and control
// characters would act on a terminal.
void make_harmless(std::string& text, std::size_t start = 0);

// Starts each comment that a checkpoint keeps for itself.
inline constexpr std::string_view kCheckpointHeading = "#C hashlife checkpoint ";
inline constexpr std::string_view kCheckpointAnswer = "#C hashlife answer ";

using SharedLines = std::shared_ptr<const std::vector<std::string>>;

// Gathers a file's comments and stray text as lines that no reader takes for a directive or for
// data, and that come back unchanged when they are read again.
class Comments {
 public:
  explicit Comments(Budget& budget) : kept_(std::make_shared<Kept>(budget)) {}

  // Consumes the rest of the line.
  void read_line(Input& input);

  // These stay charged to the budget for as long as they live.
  [[nodiscard]] SharedLines lines() const { return {kept_, &kept_->lines}; }
  // A checkpoint's own are kept apart, since they would be false in any other file.
  [[nodiscard]] SharedLines checkpoint_lines() const { return {kept_, &kept_->checkpoint_lines}; }

 private:
  void add(Input& input, std::string line);

  struct Kept {
    explicit Kept(Budget& budget) : charge(budget) {}

    std::vector<std::string> lines;
    std::vector<std::string> checkpoint_lines;
    Charge charge;
  };

  std::shared_ptr<Kept> kept_;
  std::size_t bytes_ = 0;
};

}  // namespace hashlife
