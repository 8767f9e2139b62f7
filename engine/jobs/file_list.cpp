#include "engine/jobs/file_list.h"

#include <absl/strings/match.h>

#include <algorithm>
#include <set>
#include <utility>

#include "engine/formats/pattern_file.h"
#include "engine/formats/soup.h"

namespace hashlife {
namespace {

namespace fs = std::filesystem;

fs::path shared_start(const fs::path& one, const fs::path& other) {
  fs::path shared;
  const auto end = std::mismatch(one.begin(), one.end(), other.begin(), other.end()).first;
  for (auto part = one.begin(); part != end; ++part) shared /= *part;
  return shared;
}

// The names of the subfolders and pattern files in a folder, including links to them.
std::vector<std::string> sorted_names(const std::string& folder, const Control& control,
                                      std::error_code& failure) {
  std::vector<std::string> names;
  StopCheck stop_check(control);
  for (fs::directory_iterator entry(folder, failure), end; entry != end; entry.increment(failure)) {
    stop_check.poll();
    std::string name = entry->path().filename();
    std::error_code unknown;
    if (!pattern_extension(name).empty() || entry->is_directory(unknown)) {
      names.push_back(std::move(name));
    }
  }
  std::ranges::sort(names);
  return names;
}

}  // namespace

std::string_view pattern_extension(std::string_view path) {
  const std::string name(path);
  for (const std::string kind : {".rle", ".mc", ".cells", ".lif", ".life", ".l", ".mcl"}) {
    for (const std::string& extension : {kind, kind + ".gz"}) {
      if (absl::EndsWithIgnoreCase(name, extension)) {
        return path.substr(path.size() - extension.size());
      }
    }
  }
  return {};
}

// The state of the search through one folder that the user named. Its paths have all their symbolic
// links resolved.
struct FileList::Search {
  // Whether to search the subfolder `real`. A link to somewhere within the root would only repeat
  // files, and a link to a folder above the root would loop. Other folders are entered once each.
  bool enters(const fs::path& real, bool by_link) {
    const fs::path shared = shared_start(root, real);
    if (shared == root) return !by_link;
    return shared != real && entered_outside.insert(real).second;
  }

  fs::path root;
  std::set<fs::path> entered_outside;
};

FileList::FileList(const Control& control, fs::path left_out)
    : control_(&control), left_out_(std::move(left_out)) {}

void FileList::add(const std::string& path) {
  control_->check();
  std::error_code unknown;
  const fs::file_status status = fs::status(path, unknown);
  const fs::path absolute = fs::absolute(path, unknown).lexically_normal();
  if (fs::is_directory(status)) {
    widen_common_folder(absolute);
    Search state = {fs::canonical(path, unknown), {}};
    // The output folder may not exist yet, in which case the search would not come across it. So
    // its path is compared as well.
    const fs::path left_out = fs::weakly_canonical(fs::absolute(left_out_, unknown), unknown);
    met_left_out_ |= !left_out_.empty() && left_out != state.root &&
                     shared_start(state.root, left_out) == state.root;
    search(path, state);
  } else if (const auto zip = Archive::around(path)) {
    add_from_archive(*zip, path);
  } else if (fs::is_other(status) && (path.starts_with("/dev/fd/") || path == "/dev/stdin")) {
    // That is how a shell passes the output of a command.
    pipes_.insert(size());
    append(path);
  } else {
    if (fs::exists(status)) widen_common_folder(absolute.parent_path());
    add_file(path, status);
  }
}

void FileList::add_from_archive(const std::string& zip, const std::string& path) {
  if (!last_archive_ || last_archive_->path() != zip) {
    const auto failure =
        error_from([&] { last_archive_ = std::make_shared<Archive>(zip, *control_); });
    control_->check();
    if (failure) {
      problems_[size()] = failure->what();
      return append(path);
    }
  }
  std::vector<std::string> files = last_archive_->files_within(path);
  const bool is_folder = path == zip || !files.empty();
  const fs::path absolute = fs::absolute(path).lexically_normal();
  widen_common_folder(is_folder ? absolute : absolute.parent_path());
  std::erase_if(files, [](const std::string& file) { return pattern_extension(file).empty(); });
  for (const std::string& file : is_folder ? files : std::vector{path}) {
    archives_[size()] = last_archive_;
    append(file);
  }
}

void FileList::add_standard_input() {
  if (std::ranges::any_of(pipes_, [&](std::size_t pipe) { return path(pipe) == "-"; }))
    throw Error(Failure::kUsage, "standard input can be read only once");
  pipes_.insert(size());
  append("-");
}

void FileList::add_soups(const std::string& seed, const std::string& symmetry, std::int64_t count) {
  if (count < 1) throw Error(Failure::kUsage, "the count of soups must be at least 1");
  append(soup_path(symmetry, seed));
  soups_ = count;
}

const Archive* FileList::archive(std::size_t index) const {
  const auto found = archives_.find(index);
  return found == archives_.end() ? nullptr : found->second.get();
}

std::string FileList::stored_path(std::size_t index) const {
  if (const Archive* zip = archive(index)) return zip->path();
  return file_and_number(path(index)).first;
}

std::int64_t FileList::patterns_from(const BatchPosition& position) const {
  const auto files = static_cast<std::int64_t>(size() - position.file);
  if (soups_ == 0 || files == 0) return files;
  return files - 1 + soups_ - (files == 1 ? position.patterns : 0);
}

std::optional<Error> FileList::problem(std::size_t index) const {
  const auto found = problems_.find(index);
  return found == problems_.end() ? std::nullopt
                                  : std::optional(Error(Failure::kFile, found->second));
}

void FileList::search(const std::string& folder, Search& state) {
  std::error_code failure;
  const std::vector<std::string> names = sorted_names(folder, *control_, failure);
  if (failure) {
    problems_[size()] = "cannot list the folder: " + failure.message();
    append(folder);
  }
  for (const std::string& name : names) {
    control_->check();
    const fs::path path = fs::path(folder) / name;
    std::error_code unknown;
    const fs::file_status status = fs::status(path, unknown);
    if (!fs::is_directory(status)) {
      add_file(path, status);
    } else if (fs::equivalent(path, left_out_, unknown)) {
      met_left_out_ = true;
    } else if (state.enters(fs::canonical(path, unknown), fs::is_symlink(path, unknown))) {
      search(path, state);
    }
  }
}

// A pipe or a device could block for ever, and could not be read a second time.
void FileList::add_file(const std::string& path, fs::file_status status) {
  if (path == "-" || fs::is_other(status)) problems_[size()] = "not a regular file";
  append(path);
}

void FileList::append(const std::string& path) {
  starts_.push_back(paths_.size());
  paths_.append(path).push_back('\0');
}

void FileList::widen_common_folder(const fs::path& folder) {
  common_folder_ = common_folder_.empty() ? folder : shared_start(common_folder_, folder);
}

}  // namespace hashlife
