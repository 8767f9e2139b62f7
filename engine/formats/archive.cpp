#include "engine/formats/archive.h"

#include <absl/strings/match.h>
#include <absl/strings/str_replace.h>
#include <minizip/unzip.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <limits>
#include <system_error>

#include "engine/core/limits.h"

namespace hashlife {
namespace {

struct CloseZip {
  void operator()(unzFile zip) const { unzClose(zip); }
};
using Zip = std::unique_ptr<void, CloseZip>;

[[noreturn]] void refuse_damaged_zip() {
  throw Error(Failure::kFile, "the zip archive is damaged or cut short");
}

Zip open_zip(const std::string& path, const Control& control) {
  Zip zip(unzOpen64(path.c_str()));
  if (zip) return zip;
  // This throws if the cause is the system's.
  file_bytes(path, control);
  refuse_damaged_zip();
}

// Where the record at the end is missing, minizip-ng quietly offers some of the files.
bool has_end_record(const std::string& path) {
  constexpr int kRecordBytes = 22;
  constexpr std::streamoff kRecordAndComment =
      kRecordBytes + std::numeric_limits<std::uint16_t>::max();
  std::ifstream file(path, std::ios::binary | std::ios::ate);
  file.seekg(
      std::max<std::streamoff>(static_cast<std::streamoff>(file.tellg()) - kRecordAndComment, 0));
  const std::string tail(std::istreambuf_iterator<char>(file), {});
  const std::size_t record = tail.rfind("PK\5\6");
  return record != tail.npos && tail.size() - record >= kRecordBytes;
}

std::int64_t capped_size(std::uint64_t bytes) {
  return static_cast<std::int64_t>(std::min<std::uint64_t>(bytes, limits::kInflatedBytes + 1));
}

// minizip never gives more bytes than the archive declares, so the limit can be checked on those.
std::string problem_of(const unz_file_info64& info) {
  constexpr unsigned kEncrypted = 1;
  if ((info.flag & kEncrypted) != 0) return "this file in the zip archive is encrypted";
  if (info.compression_method != 0 && info.compression_method != Z_DEFLATED)
    return "this file in the zip archive is packed by a method other than deflate; unpack it first";
  const auto beyond = error_from([&] {
    check_inflation("zip", capped_size(info.uncompressed_size), capped_size(info.compressed_size));
  });
  return beyond ? beyond->what() : "";
}

class MemberBytes : public ByteStream {
 public:
  MemberBytes(Zip zip, std::int64_t stored, const Control& control)
      : zip_(std::move(zip)), stored_(stored), control_(&control) {}

  std::size_t read(std::span<char> space) override {
    control_->check();
    if (!zip_) return 0;
    const int count =
        unzReadCurrentFile(zip_.get(), space.data(), static_cast<unsigned>(space.size()));
    // The checksum is tested only on closing, and only if all the bytes have come.
    if (count < 0 ||
        (count == 0 && (unzeof(zip_.get()) != 1 || unzCloseCurrentFile(zip_.get()) != UNZ_OK)))
      throw Error(Failure::kFile, "the zip data is damaged or fails its checksum");
    if (count == 0) zip_.reset();
    return static_cast<std::size_t>(count);
  }
  [[nodiscard]] std::int64_t stored_bytes() const override { return stored_; }

 private:
  Zip zip_;
  std::int64_t stored_;
  const Control* control_;
};

}  // namespace

std::optional<std::string> Archive::around(const std::string& path) {
  for (std::size_t end = 0; end != path.size();) {
    end = std::min(path.find('/', end + 1), path.size());
    const std::string start = path.substr(0, end);
    std::error_code missing;
    if (absl::EndsWithIgnoreCase(start, ".zip") && std::filesystem::is_regular_file(start, missing))
      return start;
  }
  return std::nullopt;
}

Archive::Archive(std::string path, const Control& control) : path_(std::move(path)) {
  const Zip zip = open_zip(path_, control);
  if (!has_end_record(path_)) refuse_damaged_zip();
  unz_global_info64 whole{};
  unzGetGlobalInfo64(zip.get(), &whole);
  // minizip-ng takes the size of this as 16 bits.
  std::string room(std::numeric_limits<std::uint16_t>::max(), '\0');
  std::int64_t inflated = 0;
  StopCheck stop_check(control);
  for (std::uint64_t number = 0; number < whole.number_entry; ++number) {
    stop_check.poll();
    unz_file_info64 info{};
    unz64_file_pos place{};
    if ((number == 0 ? unzGoToFirstFile(zip.get()) : unzGoToNextFile(zip.get())) != UNZ_OK ||
        unzGetCurrentFileInfo64(zip.get(), &info, room.data(), room.size(), nullptr, 0, nullptr,
                                0) != UNZ_OK ||
        unzGetFilePos64(zip.get(), &place) != UNZ_OK)
      refuse_damaged_zip();
    // Some programs on Windows write their own kind of slash.
    const std::string name = absl::StrReplaceAll(room.c_str(), {{"\\", "/"}});
    if (name.ends_with('/')) continue;
    const auto [member, fresh] = members_.try_emplace(
        path_ + "/" + name,
        Member{static_cast<std::uint64_t>(place.pos_in_zip_directory), place.num_of_file,
               capped_size(info.compressed_size), problem_of(info)});
    if (!fresh) member->second.problem = "the zip archive holds two files of this name";
    if (member->second.problem.empty()) inflated += capped_size(info.uncompressed_size);
  }
  // Its files may all be made of the same few bytes.
  std::error_code unknown;
  check_inflation("zip", inflated, capped_size(std::filesystem::file_size(path_, unknown)));
}

std::vector<std::string> Archive::files_within(const std::string& path) const {
  const std::string folder = path.ends_with('/') ? path : path + "/";
  std::vector<std::string> files;
  for (const auto& [file, member] : members_) {
    const bool from_macos = file.find("/__MACOSX/", path_.size()) != file.npos ||
                            file.substr(file.rfind('/')).starts_with("/._");
    if (file.starts_with(folder) && !from_macos) files.push_back(file);
  }
  std::ranges::sort(files, [](const std::string& one, const std::string& other) {
    const auto rank = [](char c) { return c == '/' ? 0 : static_cast<unsigned char>(c); };
    return std::ranges::lexicographical_compare(one, other, {}, rank, rank);
  });
  return files;
}

std::optional<std::string> Archive::find(const std::string& folder, const std::string& name) const {
  if (const std::string beside = std::filesystem::path(folder) / name; holds(beside)) return beside;
  const std::string ending = "/" + name;
  for (const auto& [file, member] : members_) {
    if (file.ends_with(ending)) return file;
  }
  return std::nullopt;
}

StreamPointer Archive::open(const std::string& path, const Control& control) const {
  if (!holds(path)) throw Error(Failure::kFile, "the zip archive holds no such file", ENOENT);
  const Member& member = members_.at(path);
  if (!member.problem.empty()) throw Error(Failure::kFile, member.problem);
  Zip zip = open_zip(path_, control);
  const unz64_file_pos place = {static_cast<decltype(place.pos_in_zip_directory)>(member.offset),
                                member.number};
  if (unzGoToFilePos64(zip.get(), &place) != UNZ_OK || unzOpenCurrentFile(zip.get()) != UNZ_OK)
    refuse_damaged_zip();
  return std::make_unique<MemberBytes>(std::move(zip), member.stored_bytes, control);
}

StreamPointer open_text(const std::string& path, const Control& control, const Archive* archive) {
  const auto bytes = [&] {
    if (archive != nullptr) return archive->open(path, control);
    const std::optional<std::string> zip = Archive::around(path);
    if (zip == path)
      throw Error(Failure::kFile, "this is a zip archive; name a file in it, as in " + path +
                                      "/NAME.rle, or give it to batch");
    return zip ? Archive(*zip, control).open(path, control) : file_bytes(path, control);
  };
  return with_plain_line_ends(decoded(bytes(), control));
}

}  // namespace hashlife
