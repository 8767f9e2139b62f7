find_package(absl REQUIRED)
add_executable(hashlife_signature main.cpp)
target_link_libraries(hashlife_signature PRIVATE hashlife_test_support absl::str_format)
add_test(NAME signature COMMAND sh -c
  "${CMAKE_CROSSCOMPILING_EMULATOR} '$<TARGET_FILE:hashlife_signature>' | diff -u expected.txt -"
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
