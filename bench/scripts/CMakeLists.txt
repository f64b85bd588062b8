pkg_check_modules(lua REQUIRED IMPORTED_TARGET lua5.4-c++)

fold_program(bench_scripts LINKS foldspace PkgConfig::lua)
target_include_directories(bench_scripts_objects PRIVATE ${PROJECT_SOURCE_DIR}/tests)
