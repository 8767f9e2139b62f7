# Its TaskArena takes the place of the engine's, which a unity build would join to other files.
add_executable(hashlife_critical_path EXCLUDE_FROM_ALL critical_path.cpp)
target_link_libraries(hashlife_critical_path PRIVATE hashlife::engine)
