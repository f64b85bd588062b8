fold_test(core LINKS fold_core TBB::tbb)
