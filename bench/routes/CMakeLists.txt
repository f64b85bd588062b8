fold_program(bench_routes LINKS foldspace)
target_include_directories(bench_routes_objects PRIVATE ${PROJECT_SOURCE_DIR}/tests)
