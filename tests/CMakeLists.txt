find_package(Catch2 REQUIRED)
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
include(Catch)

file(GLOB sources CONFIGURE_DEPENDS support/*.cpp)
add_library(hashlife_test_support STATIC ${sources})
target_link_libraries(hashlife_test_support PUBLIC hashlife::engine)
target_compile_definitions(hashlife_test_support PUBLIC HASHLIFE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# The tests spend their time in the engine, and compile much faster this way.
target_compile_options(hashlife_test_support PUBLIC -O1)

file(GLOB sources CONFIGURE_DEPENDS */*_test.cpp)
add_executable(hashlife_tests ${sources})
target_link_libraries(hashlife_tests PRIVATE hashlife_test_support Catch2::Catch2WithMain)
if(NOT CMAKE_CXX_FLAGS MATCHES -fsanitize=thread)
  # Catch2 2 cannot skip a test, so one that lacks a tool says so and returns.
  catch_discover_tests(hashlife_tests TEST_PREFIX engine/ PROPERTIES SKIP_REGULAR_EXPRESSION skipped:)
endif()

# Adds each test of a unittest script by itself, so that ctest can tell which were skipped.
function(add_python_tests prefix script environment)
  cmake_path(GET script STEM module)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${script})
  file(STRINGS ${script} lines REGEX "^class |^    def test_")
  foreach(line IN LISTS lines)
    if(line MATCHES "^class ([A-Za-z]+)")
      set(class ${CMAKE_MATCH_1})
    elseif(line MATCHES "def (test_[a-z0-9_]+)")
      set(name ${module}.${class}.${CMAKE_MATCH_1})
      add_test(NAME ${prefix}/${name} COMMAND Python3::Interpreter -B -m unittest ${name}
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
      set_tests_properties(${prefix}/${name} PROPERTIES
        ENVIRONMENT "${environment}" SKIP_REGULAR_EXPRESSION "\nOK \\(skipped=")
    endif()
  endforeach()
endfunction()

add_subdirectory(bench)
add_subdirectory(cli)
add_subdirectory(fuzz)
add_subdirectory(install)
add_subdirectory(signature)
