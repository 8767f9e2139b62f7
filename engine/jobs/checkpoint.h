#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <string>

#include "engine/core/budget.h"
#include "engine/jobs/evaluate.h"

namespace hashlife {

// Keeps the progress of one pattern in a macrocell file, whose comments say where it came from and
// what has been answered on the way. docs/long-runs.md has the format.
class Checkpoint {
 public:
  // Takes up the file if there is one. Throws Failure::kFile if it is no checkpoint of `origin`.
  Checkpoint(const Pattern& origin, std::string path,
             std::optional<std::chrono::microseconds> every);

  // The latest generation that it knows.
  [[nodiscard]] const Pattern& latest() const { return latest_; }
  [[nodiscard]] std::optional<Record> answer(const BigInt& generation) const;

  void note(const Record& record);
  // Writes the file if that is due.
  void note(const Pattern& pattern);

  // The generation in the file.
  [[nodiscard]] const std::optional<BigInt>& written() const { return written_; }

  // Writes what is new, even if the work has been stopped, or throws.
  void finish();
  // The same, but it only returns a sentence on what the file holds.
  std::string finish_after_failure();

 private:
  using Clock = Control::Clock;

  void take_up_file();
  void check_answers_of_format_1() const;
  void keep_answer(const BigInt& generation, std::string line);
  void write();

  Pattern origin_;
  Pattern latest_;
  std::string path_;
  std::optional<std::chrono::microseconds> every_;
  std::string origin_print_;
  std::map<BigInt, std::string> answers_;
  Charge answer_bytes_;
  std::optional<BigInt> written_;
  bool changed_ = true;
  Clock::time_point start_ = Clock::now();
  Clock::time_point due_ = start_;
};

}  // namespace hashlife
