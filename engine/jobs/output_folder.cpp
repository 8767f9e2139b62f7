#include "engine/jobs/output_folder.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <sys/stat.h>

#include <cerrno>
#include <fstream>
#include <set>
#include <utility>

#include "engine/core/error.h"
#include "engine/core/files.h"
#include "engine/formats/pattern_file.h"
#include "engine/formats/soup.h"

namespace hashlife {
namespace {

namespace fs = std::filesystem;

using FileIdentity = std::pair<dev_t, ino_t>;

std::optional<FileIdentity> identity_of(const fs::path& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return std::nullopt;
  return FileIdentity(status.st_dev, status.st_ino);
}

void make_folders(const fs::path& folder) {
  std::error_code failure;
  fs::create_directories(folder, failure);
  if (failure) throw WriteError(folder, failure.message(), failure.value());
}

bool can_be_written_as(const std::string& extension) {
  const std::string kind = absl::AsciiStrToLower(extension.substr(0, extension.find('.', 1)));
  return kind == ".rle" || kind == ".mc";
}

}  // namespace

OutputFolder::OutputFolder(const FileList& files, fs::path folder, std::string extension,
                           const Control& control)
    : files_(&files), folder_(std::move(folder)), extension_(std::move(extension)) {
  number_clashes(control);
  make_folders(folder_);
  if (!fs::is_empty(folder_)) protect_inputs(control);
  if (files.met_left_out()) claim_within_inputs();
}

std::string OutputFolder::prepare(std::size_t file, std::int64_t number) const {
  const fs::path target = path(file, number);
  make_folders(target.parent_path());
  return target;
}

OutputFolder::Name OutputFolder::mirrored_name(std::size_t file) const {
  const std::string usual_extension = extension_.empty() ? ".rle" : extension_;
  if (files_->is_pipe(file)) return {"input", usual_extension, false};
  if (const std::string soups = files_->path(file);
      soups.starts_with(kSoupPrefix) && (files_->soups(file) != 0 || is_literal_pattern(soups)))
    return {absl::StrReplaceAll(soups.substr(kSoupPrefix.size()), {{":", "-"}, {"/", "_"}}),
            usual_extension, false};
  const fs::path input = (current_folder_ / files_->path(file)).lexically_normal();
  fs::path relative = input.lexically_relative(files_->common_folder());
  // Only a file that was missing when it was listed can lie outside.
  if (relative.empty() || *relative.begin() == "..") relative = input.filename();
  const std::string name = relative;
  const std::string own(pattern_extension(name));
  const std::string usual = can_be_written_as(own) ? own : ".rle";
  const std::string& extension = extension_.empty() ? usual : extension_;
  return {name.substr(0, name.size() - own.size()), extension, extension == own};
}

fs::path OutputFolder::path(std::size_t file, std::int64_t number) const {
  Name name = mirrored_name(file);
  if (const auto numbered = numbered_.find(file); numbered != numbered_.end())
    name.stem = numbered->second.substr(0, numbered->second.size() - name.extension.size());
  if (number == 0) return folder_ / name.str();
  name.stem += files_->soups(file) != 0 ? absl::StrCat(number - 1) : absl::StrCat("#", number);
  while (taken_.contains(std::hash<std::string>()(name.str()))) name.stem += "-2";
  return folder_ / name.str();
}

// Finds the files whose names clash, and renames them NAME-2, NAME-3 and so on. A folder has the
// first claim to a name, then a file whose input has that very name, then the earliest other file.
void OutputFolder::number_clashes(const Control& control) {
  const auto take = [&](const std::string& name) {
    control.check();
    return taken_.insert(std::hash<std::string>()(name)).second;
  };
  for (std::size_t file = 0; file < files_->size(); ++file) {
    fs::path folder = fs::path(mirrored_name(file).str()).parent_path();
    while (take(folder)) folder = folder.parent_path();
  }
  for (const bool as_input : {true, false}) {
    for (std::size_t file = 0; file < files_->size(); ++file) {
      const Name name = mirrored_name(file);
      if (name.as_input == as_input && !take(name.str())) numbered_[file];
    }
  }
  for (auto& [file, numbered] : numbered_) {
    const Name name = mirrored_name(file);
    for (int number = 2; numbered.empty() || !take(numbered); ++number) {
      numbered = name.stem + "-" + std::to_string(number) + name.extension;
    }
  }
}

void OutputFolder::protect_inputs(const Control& control) const {
  std::set<FileIdentity> targets;
  for (std::size_t file = 0; file < files_->size(); ++file) {
    control.check();
    if (const auto target = identity_of(path(file))) targets.insert(*target);
  }
  for (std::size_t file = 0; file < files_->size(); ++file) {
    control.check();
    const auto input = identity_of(files_->path(file));
    if (input && targets.contains(*input)) {
      throw Error(Failure::kUsage, "saving to " + folder_.string() + " would overwrite the input " +
                                       files_->path(file));
    }
  }
}

void OutputFolder::protect_records(const std::string& records, const Control& control) const {
  std::error_code unknown;
  if (fs::is_other(records, unknown)) return;
  for (std::size_t file = 0; file < files_->size(); ++file) {
    control.check();
    if (is_same_file(path(file), records)) {
      throw Error(Failure::kUsage, "saving " + files_->path(file) + " as " + path(file).string() +
                                       " would replace the records");
    }
  }
}

// For an output folder that lies within a folder of inputs. The search skips it, which would
// silently lose any inputs in it. So it must be empty at first, and gets a marker file by which
// later runs know that it holds only our output.
void OutputFolder::claim_within_inputs() const {
  const fs::path mark = folder_ / ".hashlife-output";
  if (fs::exists(mark)) return;
  if (!fs::is_empty(folder_)) {
    throw Error(Failure::kUsage, folder_.string() +
                                     " lies among the inputs and already holds files; save to "
                                     "another folder");
  }
  if (!std::ofstream(mark)) throw WriteError(mark, std::generic_category().message(errno), errno);
}

}  // namespace hashlife
