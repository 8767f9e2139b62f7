find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)

set(environment HASHLIFE=$<TARGET_FILE:hashlife> PYTHONDONTWRITEBYTECODE=1)
if(CMAKE_CXX_FLAGS MATCHES -fsanitize)
  # A sanitizer's own exit code is 1, which a test of bad input would take for ours.
  list(APPEND environment HASHLIFE_SANITIZED=1 ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99)
endif()

file(GLOB scripts CONFIGURE_DEPENDS *_test.py)
foreach(script IN LISTS scripts)
  cmake_path(GET script STEM name)
  add_test(NAME cli/${name} COMMAND Python3::Interpreter -m unittest ${name})
  set_tests_properties(cli/${name} PROPERTIES ENVIRONMENT "${environment}")
  set_tests_properties(cli/${name} PROPERTIES WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
endforeach()
