if(NOT TARGET cli)
    return()
endif()
find_package(OpenEXR REQUIRED)

fold_test(cli LINKS foldspace nlohmann_json::nlohmann_json OpenEXR::OpenEXR)
target_compile_definitions(test_cli PRIVATE FOLDSPACE_PROGRAM="$<TARGET_FILE:cli>")
add_dependencies(test_cli cli)
