fold_test(network LINKS fold_runtime)
