fold_test(runtime LINKS fold_runtime)
