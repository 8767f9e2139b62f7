find_program(DPKG_SHLIBDEPS dpkg-shlibdeps)
# These tests share one package, which takes a while to make, so they run as one.
add_test(NAME install COMMAND Python3::Interpreter -B -m unittest install_test)
set_tests_properties(install PROPERTIES
  ENVIRONMENT "HASHLIFE_BUILD=${PROJECT_BINARY_DIR};CXX=${CMAKE_CXX_COMPILER}"
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
if(NOT DPKG_SHLIBDEPS OR CMAKE_CXX_FLAGS MATCHES -fsanitize OR CMAKE_CROSSCOMPILING)
  set_tests_properties(install PROPERTIES DISABLED ON)
endif()
