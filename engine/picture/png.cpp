#include <absl/cleanup/cleanup.h>
#include <png.h>

#include <algorithm>
#include <csetjmp>
#include <new>

#include "engine/core/budget.h"
#include "engine/picture/image.h"

namespace hashlife {
namespace {

// No exception may pass through libpng, and only a lack of memory can make it fail here.
[[noreturn]] void abandon_png(png_struct* png, const char* /*message*/) { png_longjmp(png, 1); }

void append_png_bytes(png_struct* png, png_byte* bytes, std::size_t size) {
  try {
    static_cast<std::string*>(png_get_io_ptr(png))->append(reinterpret_cast<char*>(bytes), size);
    return;
  } catch (const std::bad_alloc&) {
    // Fail below: a longjmp out of a catch block would skip the exception's cleanup.
  }
  abandon_png(png, nullptr);
}

void encode_png(const Image& image, png_struct* png, png_info* info, const Control& control) {
  if (info == nullptr || setjmp(png_jmpbuf(png)) != 0) Budget::exhausted();
  std::array<png_color, 256> colours{};
  std::ranges::transform(image.palette, colours.begin(), [](const Colour& colour) {
    return png_color{colour.red, colour.green, colour.blue};
  });
  png_set_IHDR(png, info, image.width, image.height, 8, PNG_COLOR_TYPE_PALETTE, PNG_INTERLACE_NONE,
               PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  png_set_PLTE(png, info, colours.data(), colours.size());
  // The default compression level would take many seconds over a huge picture.
  if (image.pixels.size() > (1U << 24)) png_set_compression_level(png, 3);
  png_write_info(png, info);
  for (std::size_t start = 0; start < image.pixels.size(); start += image.width) {
    control.check();
    png_write_row(png, &image.pixels[start]);
  }
  png_write_end(png, nullptr);
}

}  // namespace

std::string Image::png(const Control& control) const {
  png_struct* png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, abandon_png, nullptr);
  if (png == nullptr) Budget::exhausted();
  png_info* info = png_create_info_struct(png);
  const absl::Cleanup destroy = [&] { png_destroy_write_struct(&png, &info); };
  std::string bytes;
  png_set_write_fn(png, &bytes, append_png_bytes, [](png_struct* /*png*/) {});
  encode_png(*this, png, info, control);
  return bytes;
}

}  // namespace hashlife
