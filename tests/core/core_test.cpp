#include <filesystem>

#include "engine/core/bigint.h"
#include "engine/core/limits.h"
#include "engine/core/machine.h"
#include "engine/core/page_array.h"
#include "tests/support/catch.h"
#include "tests/support/fixtures.h"

namespace hashlife::testing {
namespace {

BigInt number(std::string_view text) { return BigInt::parse(text).value(); }

TEST_CASE("BigInt parses plain decimals only") {
  CHECK(number("010") == 10);
  CHECK(number("-18446744073709551617").str() == "-18446744073709551617");
  for (const char* bad : {"", "-", "+", "0x10", "1e3", " 1", "1 ", "--1"}) {
    CHECK_FALSE(BigInt::parse(bad));
  }
  CHECK(BigInt::parse(std::string(limits::kDigits, '9')));
  CHECK_FALSE(BigInt::parse(std::string(limits::kDigits + 1, '9')));
}

TEST_CASE("BigInt shifts round down and bits are two's complement") {
  CHECK((number("-18446744073709551617") >> 1) == number("-9223372036854775809"));
  std::mt19937_64 random(1);
  for (int round = 0; round < 2000; ++round) {
    const BigInt value =
        (BigInt(below(random, 7) - 3) << below(random, 200)) + below(random, 5) - 2;
    const int shift = below(random, 210);
    CAPTURE(value, shift);
    const BigInt rest = value - ((value >> shift) << shift);
    REQUIRE((rest >= 0 && rest < BigInt::power_of_two(shift)));
    REQUIRE(value.bit(shift) == (((value >> shift) - (value >> (shift + 1)) * 2) == 1));
    if (shift <= 62) REQUIRE(rest == static_cast<std::int64_t>(value.low_bits(shift)));
  }
}

TEST_CASE("BigInt crosses 64 bits without wrapping") {
  const BigInt most = std::numeric_limits<std::int64_t>::max();
  CHECK((most + 1).str() == "9223372036854775808");
  CHECK_FALSE((most + 1).to_int64());
  CHECK((most + 1 - 1).to_int64() == most.to_int64());
  CHECK((-(-most - 1)).str() == "9223372036854775808");
  CHECK((most * most / most) == most);
  CHECK(-most - 2 < -most);
  CHECK(BigInt::power(10, 30).bit_width() == 100);
}

TEST_CASE("A region is charged, zeroed and limited") {
  Budget budget(std::size_t{1} << 20);
  PageArray region(budget, std::size_t{1} << 30);
  region.resize(std::size_t{1} << 19);
  CHECK(budget.unused() == std::size_t{1} << 19);
  region.as<char>()[100000] = 1;
  region.resize(0);
  region.resize(std::size_t{1} << 20);
  CHECK(region.as<char>()[100000] == 0);
  CHECK(failure_of([&] { region.resize((std::size_t{1} << 20) + 1); }) == Failure::kMemory);
  CHECK(region.size() == std::size_t{1} << 20);
}

TEST_CASE("Container limits are the tightest along the group's path") {
  const TempDir root;
  const auto write = [&](const std::string& name, std::string_view text) {
    std::filesystem::create_directories(std::filesystem::path(root.path(name)).parent_path());
    std::ignore = root.write(name, text);
  };
  SECTION("version 2") {
    write("proc/self/cgroup", "0::/jobs/one\n");
    write("sys/fs/cgroup/jobs/memory.max", "1000000\n");
    write("sys/fs/cgroup/jobs/cpu.max", "max 100000\n");
    write("sys/fs/cgroup/jobs/one/memory.max", "max\n");
    write("sys/fs/cgroup/jobs/one/cpu.max", "250000 100000\n");
  }
  SECTION("version 2, with a soft limit") {
    write("proc/self/cgroup", "0::/\n");
    write("sys/fs/cgroup/memory.max", "2000000\n");
    write("sys/fs/cgroup/memory.high", "1000000\n");
    write("sys/fs/cgroup/cpu.max", "300000 100000\n");
  }
  SECTION("version 1") {
    write("proc/self/cgroup", std::string("4:memory:/docker/a\n3:") +
                                  GENERATE("cpu,cpuacct", "cpuacct,cpu") + ":/docker/a\n");
    write("sys/fs/cgroup/memory/memory.limit_in_bytes", "1000000\n");
    write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "300000\n");
    write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  }
  CHECK(container_memory(root.path()) == 1000000);
  CHECK(container_cores(root.path()) == 3);
}

}  // namespace
}  // namespace hashlife::testing
