if(NOT FOLDSPACE_APPS)
    return()
endif()

fold_test(shipping LINKS foldspace nlohmann_json::nlohmann_json)
target_include_directories(test_shipping PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(test_shipping PRIVATE FOLDSPACE_PROGRAM="$<TARGET_FILE:cli>")
add_dependencies(test_shipping cli player foldspace-editor foldspace-launcher)
