fold_test(topology LINKS fold_topology)
