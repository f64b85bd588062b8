fold_test(physics LINKS fold_physics TBB::tbb)
