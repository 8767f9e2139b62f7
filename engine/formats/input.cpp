#include "engine/formats/input.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "engine/formats/text.h"

namespace hashlife {

Input::Input(ByteStream& text, std::int64_t first_line)
    : source_(&text), line_number_(first_line) {}

Input::Input(StreamPointer text) : Input(*text) { owned_source_ = std::move(text); }

void Input::refill() {
  line_number();
  char* start = buffer_->data();
  std::memmove(start, start + next_, end_ - next_);
  end_ -= next_;
  next_ = counted_ = 0;
  while (end_ < kLookahead && !drained_) {
    const std::size_t count = source_->read({start + end_, buffer_->size() - kPadding - end_});
    drained_ = count == 0;
    end_ += count;
  }
  std::fill_n(start + end_, kPadding, '\0');
}

void Input::skip_line() {
  while (!line().empty()) skip(line().size());
  if (!at_end()) skip(1);
}

bool Input::skip_to_text() {
  while (const std::size_t count = blank_size(bytes())) skip(count);
  return !at_end();
}

std::int64_t Input::line_number() {
  // A 32-bit sum vectorises far better than the 64-bit one in std::count.
  std::uint32_t line_ends = 0;
  for (const char c : std::string_view(buffer_->data() + counted_, next_ - counted_)) {
    line_ends += c == '\n' ? 1 : 0;
  }
  counted_ = next_;
  return line_number_ += line_ends;
}

void Input::fail(const std::string& cause) { fail_at(line_number(), cause); }

void fail_at(std::int64_t line_number, const std::string& cause) {
  throw Error(Failure::kFile, absl::StrCat("line ", line_number, ": ", cause));
}

}  // namespace hashlife
