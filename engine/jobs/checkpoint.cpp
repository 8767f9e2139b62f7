#include "engine/jobs/checkpoint.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <filesystem>
#include <sstream>
#include <vector>

#include "engine/api/state.h"
#include "engine/core/checksum.h"
#include "engine/core/limits.h"

namespace hashlife {
namespace {

constexpr int kFormat = 2;

// The reader splits longer comments, so a longer answer would not come back whole.
constexpr std::size_t kLongestAnswer = 8000;
constexpr std::size_t kMostAnswerBytes = limits::kCommentBytes;
// The memory that a line takes beyond its text, including its copy while the file is written.
constexpr std::size_t kAnswerOverhead = 320;

constexpr std::chrono::seconds kUsualInterval(60);
// Unless the user sets an interval, we run at least this many times as long as a write took.
constexpr int kRunningPerWriting = 20;

// Equal for the same cells in the same place, rule and generation.
std::string fingerprint(const Pattern& pattern) {
  const Rect box = pattern.bounding_box().value_or(Rect());
  const std::string rest = absl::StrCat(pattern.rule(), " ", pattern.generation().str(), " ",
                                        box.x.str(), " ", box.y.str());
  const std::string_view rule_file = Pattern::State::of(pattern).file.rule_to_embed();
  return pattern.digest() + checksum_text(checksum_of(rule_file, checksum_of(rest)));
}

// The file's first comment: the format, the fingerprints of the origin and of the saved pattern,
// and a checksum of the comments that follow. Format 1 has no checksum.
std::string heading(int format, const std::string& origin_print, const Pattern& own,
                    std::span<const std::string> answers) {
  std::uint32_t checksum = 0;
  for (const std::string& line : answers) checksum = checksum_of(line, checksum);
  return absl::StrCat(std::string(kCheckpointHeading), format, " ", origin_print, " ",
                      fingerprint(own),
                      format == 1 ? "" : absl::StrCat(" ", checksum_text(checksum)));
}

[[noreturn]] void refuse(const std::string& cause) { throw Error(Failure::kFile, cause); }
[[noreturn]] void refuse_as_changed() { refuse("it has been changed since it was written"); }

std::string line_of(const Record& record) {
  const Rect box = record.bounding_box.value_or(Rect());
  std::string line = std::string(kCheckpointAnswer) + record.digest;
  for (const BigInt& number :
       {record.generation, record.population, box.x, box.y, box.width, box.height}) {
    absl::StrAppend(&line, " ", number.str());
  }
  return line;
}

std::optional<Record> record_in(const std::string& line, const std::string& rule) {
  if (!line.starts_with(kCheckpointAnswer)) return std::nullopt;
  const std::vector<std::string> words = absl::StrSplit(line.substr(kCheckpointAnswer.size()), ' ');
  std::vector<BigInt> numbers;
  for (const std::string& word : std::span(words).subspan(1)) {
    const auto number = BigInt::parse(word);
    if (!number) return std::nullopt;
    numbers.push_back(*number);
  }
  if (numbers.size() != 6) return std::nullopt;
  const Rect box{numbers[2], numbers[3], numbers[4], numbers[5]};
  return Record{rule, numbers[0], numbers[1], box.width == 0 ? std::nullopt : std::optional(box),
                words[0]};
}

}  // namespace

Checkpoint::Checkpoint(const Pattern& origin, std::string path,
                       std::optional<std::chrono::microseconds> every)
    : origin_(origin),
      latest_(origin),
      path_(std::move(path)),
      every_(every),
      origin_fingerprint_(fingerprint(origin)),
      answer_bytes_(Pattern::State::of(origin).engine->budget) {
  check_writable(path_, Purpose::kCheckpoint);
  // An empty file, such as mktemp makes, holds nothing that could be lost.
  std::error_code missing;
  if (std::filesystem::file_size(path_, missing) == 0 || missing) return;
  try {
    take_up_file();
  } catch (const Error& error) {
    throw Error(error.failure(), absl::StrCat("checkpoint ", path_, ": ", error.what()));
  }
}

void Checkpoint::take_up_file() {
  const Pattern::State& origin = Pattern::State::of(origin_);
  PatternFile file = guarded([&] { return read_pattern(origin.engine->store, path_); });
  const std::span<const std::string> lines = *file.checkpoint_lines;
  if (lines.empty() || !lines.front().starts_with(kCheckpointHeading)) {
    refuse("the file is no checkpoint, and has been left as it is");
  }
  int format = 0;
  std::string origin_print;
  std::istringstream(lines.front().substr(kCheckpointHeading.size())) >> format >> origin_print;
  if (format < 1 || format > kFormat) refuse("its format is of a later version of hashlife");
  if (file.rule.str() != origin_.rule()) {
    refuse(absl::StrCat("it comes from another pattern or rule: it was run under ", file.rule.str(),
                        ", and the pattern's rule reads as ", origin_.rule()));
  }
  if (origin_print != origin_fingerprint_) refuse("it comes from another pattern or rule");
  if (format == 1 && file.rule.definition().wrong_in_format_1) {
    refuse(absl::StrCat("it was written by a version of hashlife that ran ", origin_.rule(),
                        " wrongly; remove it to start over"));
  }
  latest_ = origin.with({file.cells, file.rule, file.generation, origin.file.comments});
  if (lines.front() != heading(format, origin_fingerprint_, latest_, lines.subspan(1)))
    refuse_as_changed();
  for (const std::string& line : lines) {
    if (const auto record = record_in(line, "")) keep_answer(record->generation, line);
  }
  if (format == 1) check_answers_of_format_1();
  written_ = file.generation;
  changed_ = format != kFormat;
}

// The answers in a file of format 1 have no checksum, and to work them all out again could take as
// long as the run did. So this checks the answer for the file's own generation, and as many of the
// others as a few seconds allow.
void Checkpoint::check_answers_of_format_1() const {
  struct LongEnough : std::exception {};
  const auto end = Clock::now() + std::chrono::seconds(5);
  const auto watch_clock = [end](const Pattern& /*reached*/) {
    if (Clock::now() > end) throw LongEnough();
  };
  const auto check = [this](const Pattern& pattern) {
    const auto kept = answers_.find(pattern.generation());
    if (kept != answers_.end() && kept->second != line_of(record_of(pattern))) refuse_as_changed();
  };
  check(latest_);
  try {
    Pattern pattern = origin_;
    for (const auto& [generation, line] : answers_) {
      if (generation < origin_.generation()) refuse_as_changed();
      if (generation == latest_.generation()) continue;
      check(pattern = pattern.advance(generation - pattern.generation(),
                                      {watch_clock, std::chrono::seconds(1)}));
    }
  } catch (const LongEnough&) {
    // The rest are taken on trust.
  }
}

std::optional<Record> Checkpoint::answer(const BigInt& generation) const {
  const auto kept = answers_.find(generation);
  return kept == answers_.end() ? std::nullopt : record_in(kept->second, origin_.rule());
}

void Checkpoint::note(const Record& record) { keep_answer(record.generation, line_of(record)); }

// Keeps an answer unless it is too long or there are too many. That is safe: a resumed run works a
// missing answer out again from the origin.
void Checkpoint::keep_answer(const BigInt& generation, std::string line) {
  const std::size_t bytes = line.size() + kAnswerOverhead;
  const Budget& budget = Pattern::State::of(origin_).engine->budget;
  if (line.size() > kLongestAnswer ||
      answer_bytes_.bytes() + bytes > std::min(kMostAnswerBytes, budget.limit() / 16)) {
    return;
  }
  answer_bytes_.add(bytes);
  answers_.try_emplace(generation, std::move(line));
  changed_ = true;
}

// Early checkpoints come at short intervals, which grow with the time run so far. A pattern that
// outgrows the memory may be too large to write by the time the usual interval has passed.
void Checkpoint::note(const Pattern& pattern) {
  if (pattern.generation() > latest_.generation()) {
    latest_ = pattern;
    changed_ = true;
  }
  const Clock::time_point now = Clock::now();
  if (!changed_ || now < due_) return;
  try {
    write();
  } catch (const Error& error) {
    // Lack of memory leaves the earlier file, and is no reason to end a run that still fits.
    if (error.failure() != Failure::kMemory) throw;
  }
  const Clock::duration affordable = (Clock::now() - now) * kRunningPerWriting;
  const auto wait = std::max(
      std::min<Clock::duration>(now - start_, every_.value_or(kUsualInterval)), affordable);
  due_ = Clock::now() + (every_ ? std::min<Clock::duration>(wait, *every_) : wait);
}

void Checkpoint::finish() {
  if (changed_) Pattern::State::of(origin_).engine->store.unstoppably([this] { write(); });
}

std::string Checkpoint::finish_after_failure() {
  // If this fails the earlier file stays, and the sentence says what that holds.
  error_from([this] { finish(); });
  return written_ ? absl::StrCat(path_, " holds generation ", written_->str())
                  : "no checkpoint could be written";
}

void Checkpoint::write() {
  const Pattern::State& latest = Pattern::State::of(latest_);
  auto lines = std::make_shared<std::vector<std::string>>(1);
  for (const auto& answer : answers_) lines->push_back(answer.second);
  lines->front() = heading(kFormat, origin_fingerprint_, latest_, std::span(*lines).subspan(1));
  // The pattern's own comments follow, as many as fit well within the reader's limit.
  std::size_t room = limits::kCommentBytes / 8;
  for (const std::string& line : latest.file.comment_lines()) {
    if (line.size() + kAnswerOverhead > room) break;
    room -= line.size() + kAnswerOverhead;
    lines->push_back(line);
  }
  PatternFile file = latest.file;
  file.comments = std::move(lines);
  Pattern::State::of(latest.with(file)).write(path_, Purpose::kCheckpoint);
  written_ = file.generation;
  changed_ = false;
}

}  // namespace hashlife
