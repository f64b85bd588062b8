find_package(nlohmann_json REQUIRED)

fold_test(network LINKS fold_runtime)
if(TARGET cli)
    add_subdirectory(commands)
endif()
