find_package(absl REQUIRED)
find_package(Boost 1.74 REQUIRED CONFIG)
find_package(GIF REQUIRED)
find_package(Iconv REQUIRED)
find_package(PNG REQUIRED)
find_package(TBB REQUIRED)
find_package(ZLIB REQUIRED)
# These two come without CMake packages. Archives are preferred, since each shared library adds to
# the start of a small job.
find_path(MD_INCLUDE_DIR sha2.h REQUIRED)
find_library(MD_LIBRARY NAMES libmd.a md REQUIRED)
find_path(MINIZIP_INCLUDE_DIR minizip/unzip.h REQUIRED)
find_library(MINIZIP_LIBRARY NAMES libminizip.a minizip REQUIRED)
# Only Highway's headers: loading its library would take as long as a whole small job.
find_path(HIGHWAY_INCLUDE_DIR hwy/highway.h REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX /engine/python/[^/]*$)
if(CMAKE_CXX_FLAGS MATCHES -fsanitize=thread)
  list(TRANSFORM sources REPLACE engine/threads/task_arena tests/support/tsan/plain_task_arena)
endif()
add_library(hashlife_engine STATIC ${sources})
add_library(hashlife::engine ALIAS hashlife_engine)
set_target_properties(hashlife_engine PROPERTIES EXPORT_NAME engine POSITION_INDEPENDENT_CODE ON)
# A unity build joins the files of each folder, so that their private names need not differ from all others.
set_target_properties(hashlife_engine PROPERTIES UNITY_BUILD_MODE GROUP)
foreach(source IN LISTS sources)
  cmake_path(GET source PARENT_PATH folder)
  cmake_path(GET folder FILENAME group)
  set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
endforeach()
# Highway has this file include itself.
set_source_files_properties(kernels/vector_target.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# The benchmark of the critical path links its own in place of this one.
set_source_files_properties(threads/task_arena.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # g++ sees impossible overlaps and overflows inside Boost.
  set_source_files_properties(core/bigint.cpp PROPERTIES
    COMPILE_OPTIONS "-Wno-array-bounds;-Wno-restrict;-Wno-stringop-overflow")
endif()
# Position-independent code then inlines as a program's own does.
target_compile_options(hashlife_engine PRIVATE -fno-semantic-interposition)
target_compile_features(hashlife_engine PUBLIC cxx_std_20)
# A project that fetches this one may have set no build type.
target_compile_options(hashlife_engine PRIVATE $<$<CONFIG:>:-O3>)
target_include_directories(hashlife_engine PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/hashlife>)
target_include_directories(hashlife_engine SYSTEM PRIVATE ${HIGHWAY_INCLUDE_DIR} ${MD_INCLUDE_DIR} ${MINIZIP_INCLUDE_DIR})
target_link_libraries(hashlife_engine
  PUBLIC absl::cleanup absl::flat_hash_map absl::function_ref absl::strings TBB::tbb $<BUILD_INTERFACE:Boost::headers>
  PRIVATE GIF::GIF Iconv::Iconv PNG::PNG ${MD_LIBRARY} ${MINIZIP_LIBRARY} ZLIB::ZLIB)

add_subdirectory(python)
