fold_test(script LINKS foldspace)
target_include_directories(test_script PRIVATE ${PROJECT_SOURCE_DIR}/src)
