#pragma once

#include <exception>
#include <memory>

#include "engine/formats/output.h"
#include "engine/picture/image.h"

struct GifFileType;

namespace hashlife {

// An animation that loops. Its frames share the size and the palette of the first.
class GifWriter {
 public:
  GifWriter(Output& output, double frames_per_second);
  GifWriter(const GifWriter&) = delete;
  GifWriter& operator=(const GifWriter&) = delete;
  ~GifWriter();

  void add(Image frame);
  void finish();

 private:
  static int write(GifFileType* file, const unsigned char* bytes, int size);
  void start(const Image& first);
  void check(int status);

  Output* output_;
  int hundredths_;
  // An exception from write(), kept for check() because it must not unwind through giflib.
  std::exception_ptr failure_;
  GifFileType* file_ = nullptr;
  std::vector<std::uint8_t> last_;
};

}  // namespace hashlife
