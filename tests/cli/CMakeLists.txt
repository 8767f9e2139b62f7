set(environment HASHLIFE=$<TARGET_FILE:hashlife>)
if(CMAKE_CXX_FLAGS MATCHES -fsanitize)
  # A sanitizer's own exit code is 1, which a test of bad input would take for ours.
  list(APPEND environment HASHLIFE_SANITIZED=1 ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99)
endif()

file(GLOB scripts CONFIGURE_DEPENDS *_test.py)
foreach(script IN LISTS scripts)
  add_python_tests(cli ${script} "${environment}")
endforeach()
