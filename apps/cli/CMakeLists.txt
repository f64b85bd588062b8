find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

fold_program(cli LINKS foldspace CLI11::CLI11 nlohmann_json::nlohmann_json)
set_target_properties(cli PROPERTIES OUTPUT_NAME foldspace)
add_dependencies(programs cli)
