#include "engine/jobs/totals_search.h"

#include <absl/strings/str_cat.h>
#include <fcntl.h>

#include <sstream>

#include "engine/core/checksum.h"
#include "engine/core/printable.h"
#include "engine/formats/output_file.h"
#include "engine/jobs/file.h"
#include "engine/jobs/stamps.h"

namespace hashlife {
namespace {

// A journal has this line with the request, then a line with the position and two checksums, then
// Totals::text(), and last the checksum of all before.
constexpr std::string_view kTotalsHeading = "hashlife totals 1 ";

constexpr std::chrono::seconds kLeastTimeBetweenSaves{2};
// Enough to make the cost of a task small, and the window of waiting tasks long.
constexpr std::int64_t kSoupsPerTask = 64;

}  // namespace

TotalsSearch::TotalsSearch(const ReportRequest& request, const FileList& files,
                           std::optional<std::string> journal, const Control& control,
                           Mirror mirror)
    : request_(&request),
      files_(&files),
      until_(until_of(request)),
      journal_(std::move(journal)),
      mirror_(std::move(mirror)) {
  const std::string text = request_text(request, files);
  if (!journal_) return;
  refuse_pipes(files);
  heading_ = absl::StrCat(std::string(kTotalsHeading),
                          printable(text + rule_files_text(request.rules, files, control)), " ",
                          mirror_.format, files_text(files), "\n");
  const bool has_journal = std::filesystem::exists(*journal_);
  const std::string saved = has_journal ? File(*journal_, O_RDONLY, control).read_all() : "";
  if (!saved.empty() && !saved.starts_with("hashlife "))
    throw Error(Failure::kUsage,
                *journal_ + " is no journal of ours; move it, or choose another name");
  if (!mirror_.text.empty() && !has_journal) refuse("has no " + *journal_);
  // Removing the results is how a user starts over.
  if (mirror_.write ? mirror_.existed : !saved.empty()) resume(saved);
  save();
}

void TotalsSearch::resume(const std::string& saved) {
  if (saved.empty()) return;
  if (!saved.starts_with(heading_)) refuse("is from a different request");
  const std::size_t end = saved.rfind('\n', saved.size() - 2) + 1;
  if (saved.substr(end) != checksum_text(checksum_of(saved.substr(0, end))) + "\n")
    refuse("has a journal that is damaged");
  const std::size_t start = saved.find('\n', heading_.size()) + 1;
  std::uint32_t earlier_mirror = 0;
  std::istringstream(saved.substr(heading_.size(), start - heading_.size())) >> position_.file >>
      position_.patterns >> stamps_ >> earlier_mirror;
  totals_ = Totals::parse(std::string_view{saved}.substr(start, end - start));
  least_lifespan_ = totals_.least_lifespan();

  if (files_->patterns_from(position_) < 0) refuse("already counts more soups than that");
  std::uint32_t stamps = 0;
  for (std::size_t file = 0; file < position_.file + (position_.patterns > 0 ? 1 : 0); ++file) {
    if (files_->soups(file) == 0)
      stamps = checksum_of(size_and_time(files_->stored_path(file)), stamps);
  }
  if (stamps != stamps_) refuse("is from a different request: one of its files has changed");
  // A kill may have come before the mirror was written, or in the middle.
  if (mirror_.write && checksum_of(mirror_.text) != earlier_mirror &&
      !mirror_.text_of(totals_).starts_with(mirror_.text))
    refuse("was edited");
}

void TotalsSearch::refuse(const std::string& reason) const {
  throw Error(Failure::kUsage, request_->results_path.value_or(*journal_) + " " + reason +
                                   "; remove it or choose another name");
}

void TotalsSearch::run(const BatchSettings& settings, std::function<void()> progress) {
  progress_ = std::move(progress);
  // A time limit is for each soup, and the scheduler can keep it only for a whole task.
  const SourceSeries::Options options = {.soups_at_once = settings.timeout ? 1 : kSoupsPerTask};
  try {
    run_sources(*files_, request_->rules, BatchPosition(position_), options, settings, *this);
  } catch (const Error&) {
    error_from([&] { save(); });
    throw;
  }
  position_ = files_->soups(files_->size() - 1) != 0 ? position_ : BatchPosition{files_->size(), 0};
  save();
}

void TotalsSearch::work(const Universe& universe, const PatternSource& source,
                        absl::FunctionRef<Pattern()> load, BatchJob::Post post) {
  post([this, &source,
        totals = Totals::of(universe, source, load, request_->rules, until_, least_lifespan_)] {
    add(source, totals);
  });
}

void TotalsSearch::finish(const PatternSource& source, const std::optional<Error>& failure) {
  if (failure) {
    Totals totals;
    totals.add(source.path, *failure, source.count);
    add(source, totals);
  }
  if (progress_) progress_();
}

void TotalsSearch::add(const PatternSource& source, const Totals& totals) {
  totals_.add(totals);
  least_lifespan_ = totals_.least_lifespan();
  if (source.number <= 1 && files_->soups(source.file) == 0)
    stamps_ = checksum_of(source.stamp, stamps_);
  position_ = source.next;
  if (journal_ && Control::Clock::now() >= next_save_) save();
}

// Saving must work even after the search was told to stop.
void TotalsSearch::save() {
  constexpr int kWorkPerSaving = 50;
  if (!journal_) return;
  const auto start = Control::Clock::now();
  const std::string text =
      absl::StrCat(heading_, position_.file, " ", position_.patterns, " ", stamps_, " ",
                   checksum_of(mirror_.text), "\n", totals_.text());
  write_whole(*journal_, text + checksum_text(checksum_of(text)) + "\n", Control());
  if (mirror_.write) mirror_.write(mirror_.text = mirror_.text_of(totals_));
  const auto now = Control::Clock::now();
  next_save_ = now + std::max<Control::Clock::duration>(kLeastTimeBetweenSaves,
                                                        (now - start) * kWorkPerSaving);
}

}  // namespace hashlife
