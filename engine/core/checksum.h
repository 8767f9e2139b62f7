#pragma once

#include <absl/strings/str_cat.h>
#include <zlib.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace hashlife {

// The CRC-32 of a text. To checksum a text in pieces, pass the checksum so far as `before`.
inline std::uint32_t checksum_of(std::string_view text, std::uint32_t before = 0) {
  // An empty view may hold a null pointer, for which zlib would return 0 instead of `before`.
  return text.empty() ? before
                      : crc32_z(before, reinterpret_cast<const Bytef*>(text.data()), text.size());
}

inline std::string checksum_text(std::uint32_t checksum) {
  return absl::StrCat(absl::Hex(checksum, absl::kZeroPad8));
}

}  // namespace hashlife
