#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace hashlife {

enum class Failure : std::uint8_t {
  kUsage,      // The request makes no sense, whatever the pattern.
  kFile,       // A pattern could not be read, written or run as asked.
  kTimeout,    // The deadline passed.
  kMemory,     // The pattern does not fit in the budget, or in the id space.
  kCancelled,  // The caller asked to stop.
};

// The engine throws nothing else. Every object stays usable after it.
class Error : public std::runtime_error {
 public:
  Error(Failure failure, const std::string& message, int system_code = 0)
      : std::runtime_error(message), failure_(failure), system_code_(system_code) {}

  [[nodiscard]] Failure failure() const { return failure_; }
  // The errno of a failed call to the system, or 0.
  [[nodiscard]] int system_code() const { return system_code_; }
  void add_to_message(const std::string& text) {
    std::runtime_error::operator=(std::runtime_error(what() + text));
  }

 private:
  Failure failure_;
  int system_code_;
};

// A failure of the output, which its message names; the input is not at fault.
class WriteError : public Error {
 public:
  WriteError(const std::string& target, const std::string& cause, int system_code = 0)
      : Error(Failure::kFile, "cannot write " + target + ": " + cause, system_code) {}
};

// In a handler of Error: puts an input's path before the message, if the input may be at fault.
[[noreturn]] inline void rethrow_naming(const std::string& path) {
  try {
    throw;
  } catch (const WriteError&) {
    throw;
  } catch (const Error& error) {
    if (error.failure() == Failure::kUsage || error.failure() == Failure::kCancelled) throw;
    throw Error(error.failure(), path + ": " + error.what(), error.system_code());
  }
}

}  // namespace hashlife
