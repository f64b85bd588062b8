find_package(CLI11 REQUIRED)

fold_program(player LINKS foldspace_game CLI11::CLI11)
target_include_directories(player_objects PRIVATE ${PROJECT_SOURCE_DIR}/src)
set_target_properties(player PROPERTIES OUTPUT_NAME foldspace-player)
add_dependencies(programs player)
