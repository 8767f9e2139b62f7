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
  // Resumes from the file if it exists. Throws Failure::kFile if it is not a checkpoint of
  // `origin`.
  Checkpoint(const Pattern& origin, std::string path,
             std::optional<std::chrono::microseconds> every);

  // The pattern at the latest generation that was read from the file or noted since.
  [[nodiscard]] const Pattern& latest() const { return latest_; }
  // The record for that generation, if one was kept.
  [[nodiscard]] std::optional<Record> answer(const BigInt& generation) const;

  void note(const Record& record);
  // Remembers the pattern if it is the latest so far, and writes the file if a write is due.
  void note(const Pattern& pattern);

  // The generation that the file holds, or nothing if there is no file yet.
  [[nodiscard]] const std::optional<BigInt>& written() const { return written_; }

  // Writes the file if anything has changed, even after a cancellation or a timeout. Throws Error.
  void finish();
  // As finish(), but ignores an Error, and returns a phrase that tells the user what the file
  // holds.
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
  std::string origin_fingerprint_;
  std::map<BigInt, std::string> answers_;
  Charge answer_bytes_;
  std::optional<BigInt> written_;
  bool changed_ = true;
  Clock::time_point start_ = Clock::now();
  Clock::time_point due_ = start_;
};

}  // namespace hashlife
