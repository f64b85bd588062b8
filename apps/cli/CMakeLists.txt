find_package(CLI11 REQUIRED)

fold_program(cli LINKS foldspace CLI11::CLI11)
fold_embed(cli_objects fold::cli starter_text json lua)
set_target_properties(cli PROPERTIES OUTPUT_NAME foldspace)
add_dependencies(programs cli)
