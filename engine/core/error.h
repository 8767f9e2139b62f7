#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>

namespace hashlife {

enum class Failure : std::uint8_t {
  kUsage,      // The request makes no sense, whatever the pattern.
  kFile,       // A pattern could not be read, written or run as asked.
  kTimeout,    // The deadline passed.
  kMemory,     // The pattern does not fit in the budget, or in the id space.
  kCancelled,  // The caller asked to stop.
  kNeverMet,   // A condition held at none of the generations asked for.
};

// The only kind of exception that the engine throws. Every object stays usable after one.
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

// A failure to write the output. Its message names the output, so rethrow_naming() does not blame
// the input for it.
class WriteError : public Error {
 public:
  WriteError(const std::string& target, const std::string& cause, int system_code = 0)
      : Error(Failure::kFile, "cannot write " + target + ": " + cause, system_code) {}
};

// Call this while handling an Error. It rethrows the error, with the input's path before the
// message if the input may be at fault.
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

// Runs an action, and returns what it throws as an Error.
template <typename Action>
std::optional<Error> error_from(Action action) {
  try {
    action();
    return std::nullopt;
  } catch (const Error& error) {
    return error;
  } catch (const std::bad_alloc&) {
    return Error(Failure::kMemory, "out of memory");
  } catch (const std::exception& error) {
    return Error(Failure::kFile, error.what());
  }
}

}  // namespace hashlife
