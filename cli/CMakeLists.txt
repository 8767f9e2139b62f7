find_package(absl REQUIRED)
find_package(CLI11 2.1 REQUIRED)
find_package(GIF REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(PNG REQUIRED)
find_package(ZLIB REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS commands/*.cpp process/*.cpp terminal/*.cpp)
add_library(hashlife_cli STATIC ${sources})
target_compile_definitions(hashlife_cli PRIVATE HASHLIFE_VERSION="${PROJECT_VERSION}")
target_link_libraries(hashlife_cli
  PUBLIC hashlife::engine
  PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)

add_executable(hashlife main.cpp)
target_link_libraries(hashlife PRIVATE hashlife_cli hashlife::engine)
# Each shared library adds to the start of a small job, so archives go first where there are any.
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  get_target_property(abseil_library absl::strings LOCATION)
  cmake_path(GET abseil_library PARENT_PATH folder)
  file(GLOB archives ${folder}/libabsl_*.a ${folder}/libgif.a ${folder}/libpng.a)
  target_link_libraries(hashlife PRIVATE -Wl,--start-group ${archives} -Wl,--end-group)
endif()
set_target_properties(hashlife PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# Optimising CLI11 takes longer than compiling the rest of this folder, to save microseconds.
set_source_files_properties(commands/arguments.cpp PROPERTIES COMPILE_OPTIONS -O1)

install(TARGETS hashlife)

add_subdirectory(manual)
add_subdirectory(view)
