#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "engine/core/budget.h"
#include "engine/formats/input.h"

namespace hashlife {

// Makes the text from `start` on safe to write to a file. It replaces the byte 0xff, at which Golly
// ends a line, and control characters, which would act on a terminal.
void make_harmless(std::string& text, std::size_t start = 0);

// The prefixes of the comments in which a checkpoint stores its own data.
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

  // The lines stay charged to the memory budget for as long as any pointer to them lives.
  [[nodiscard]] SharedLines lines() const { return {kept_, &kept_->lines}; }
  // A checkpoint's own comments are kept apart, since they would be untrue if saved in another
  // file.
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
