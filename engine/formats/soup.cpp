#include "engine/formats/soup.h"

#include <absl/strings/match.h>
#include <absl/strings/str_join.h>
#include <sha2.h>

#include <array>

#include "engine/core/printable.h"
#include "engine/tree/packing.h"

namespace hashlife {
namespace {

constexpr int kSoupSide = 16;

// The soup of 16x16 cells is the south-east quarter, and the symmetry adds its images.
struct SoupSymmetry {
  enum Image : std::uint8_t {
    kHalfTurn = 1,
    kQuarterTurn = 2,
    kUpsideDown = 4,
    kDiagonal = 8,
    kOtherDiagonal = 16
  };

  std::string_view name;
  unsigned images;
  // Of the whole. If a side is odd, the images overlap in the middle.
  int width;
  int height;
};

constexpr std::array<SoupSymmetry, 16> kSoupSymmetries = [] {
  using enum SoupSymmetry::Image;
  return std::array<SoupSymmetry, 16>{{
      {"C1", 0, 16, 16},
      {"C2_1", kHalfTurn, 31, 31},
      {"C2_2", kHalfTurn, 32, 31},
      {"C2_4", kHalfTurn, 32, 32},
      {"C4_1", kHalfTurn | kQuarterTurn, 31, 31},
      {"C4_4", kHalfTurn | kQuarterTurn, 32, 32},
      {"D2_+1", kUpsideDown, 16, 31},
      {"D2_+2", kUpsideDown, 16, 32},
      {"D2_x", kDiagonal, 16, 16},
      {"D4_+1", kHalfTurn | kUpsideDown, 31, 31},
      {"D4_+2", kHalfTurn | kUpsideDown, 32, 31},
      {"D4_+4", kHalfTurn | kUpsideDown, 32, 32},
      {"D4_x1", kHalfTurn | kDiagonal | kOtherDiagonal, 31, 31},
      {"D4_x4", kHalfTurn | kDiagonal | kOtherDiagonal, 32, 32},
      {"D8_1", kHalfTurn | kUpsideDown | kDiagonal, 31, 31},
      {"D8_4", kHalfTurn | kUpsideDown | kDiagonal, 32, 32},
  }};
}();

const SoupSymmetry& symmetry_named(std::string_view name) {
  for (const SoupSymmetry& symmetry : kSoupSymmetries) {
    if (absl::EqualsIgnoreCase({name.data(), name.size()},
                               {symmetry.name.data(), symmetry.name.size()}))
      return symmetry;
  }
  throw Error(Failure::kUsage, "there is no symmetry " + excerpt(name) + "; they are " +
                                   absl::StrJoin(kSoupSymmetries, ", ",
                                                 [](std::string* text, const SoupSymmetry& known) {
                                                   *text += known.name;
                                                 }));
}

using SoupRows = std::array<std::uint32_t, std::size_t{2} * kSoupSide>;

// Sets a cell of the south-east quarter, and its images.
void add_images(SoupRows& rows, const SoupSymmetry& symmetry, int column, int row) {
  using enum SoupSymmetry::Image;
  const unsigned images = symmetry.images;
  const int right = symmetry.width - 1;
  const int bottom = symmetry.height - 1;
  const auto set = [&](int x, int y) {
    rows[y] |= 1U << x;
    if ((images & kHalfTurn) != 0) rows[bottom - y] |= 1U << (right - x);
  };
  const auto set_turned = [&](int x, int y) {
    set(x, y);
    if ((images & kQuarterTurn) != 0) set(right - y, x);
    if ((images & kUpsideDown) != 0) set(x, bottom - y);
  };
  const int x = column + symmetry.width - kSoupSide;
  const int y = row + symmetry.height - kSoupSide;
  if ((images & kDiagonal) == 0) return set_turned(x, y);
  // A quarter with a diagonal mirror takes only the half above the diagonal. With two mirrors, the
  // other half fills the quarter beside it.
  if (column >= row) {
    set_turned(x, y);
    set_turned(y, x);
  }
  if (column <= row && (images & kOtherDiagonal) != 0) {
    set(right - x, y);
    set(right - y, x);
  }
}

}  // namespace

std::string soup_path(std::string_view symmetry, std::string_view name) {
  const SoupSymmetry& found = symmetry_named(symmetry);
  std::string path(kSoupPrefix);
  if (found.images != 0 || name.find(':') != name.npos) path.append(found.name) += ':';
  return path.append(name);
}

Tree soup_cells(Store& store, std::string_view path) {
  std::string_view name = path.substr(kSoupPrefix.size());
  const std::size_t colon = name.find(':');
  const SoupSymmetry& symmetry =
      colon == name.npos ? kSoupSymmetries.front() : symmetry_named(name.substr(0, colon));
  name.remove_prefix(colon + 1);

  std::array<std::uint8_t, SHA256_DIGEST_LENGTH> hash{};
  SHA2_CTX context;
  SHA256Init(&context);
  SHA256Update(&context, static_cast<const std::uint8_t*>(static_cast<const void*>(name.data())),
               name.size());
  SHA256Final(hash.data(), &context);

  // Two bytes make a row, with the top bit on the left.
  SoupRows rows{};
  for (std::size_t row = 0; row < kSoupSide; ++row) {
    for (unsigned bits = hash[2 * row] * 256U + hash[2 * row + 1]; bits != 0; bits &= bits - 1)
      add_images(rows, symmetry, kSoupSide - 1 - std::countr_zero(bits), static_cast<int>(row));
  }
  return built_from_leaves(store, kLeafLevel, symmetry.width, symmetry.height,
                           [&](std::int64_t x, std::int64_t y) {
                             Leaf leaf{};
                             for (std::size_t row = 0; row < leaf.rows.size(); ++row)
                               leaf.rows[row] = static_cast<std::uint16_t>(rows[y + row] >> x);
                             return leaf;
                           });
}

}  // namespace hashlife
