# What each release promised. Its folder holds programs written against it, and files that it wrote.
if(NOT TARGET cli)
    return()
endif()

# Built as a user's program is: from the public headers alone, with nothing precompiled.
add_executable(release_0_1 0.1/program.cpp 0.1/names.cpp)
target_link_libraries(release_0_1 PRIVATE foldspace keep_loaded)
fold_warnings(release_0_1)

fold_test(releases LINKS foldspace nlohmann_json::nlohmann_json)
target_compile_definitions(test_releases PRIVATE
    FOLDSPACE_PROGRAM="$<TARGET_FILE:cli>" RELEASE_0_1_PROGRAM="$<TARGET_FILE:release_0_1>")
add_dependencies(test_releases programs release_0_1)
