find_package(CLI11 REQUIRED)

fold_program(cli LINKS foldspace CLI11::CLI11)
set_target_properties(cli PROPERTIES OUTPUT_NAME foldspace)
add_dependencies(programs cli)
