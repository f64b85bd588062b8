fold_test(route_commands LINKS foldspace nlohmann_json::nlohmann_json)
target_compile_definitions(test_route_commands PRIVATE FOLDSPACE_PROGRAM="$<TARGET_FILE:cli>")
add_dependencies(test_route_commands cli)
