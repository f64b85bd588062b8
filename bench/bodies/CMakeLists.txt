fold_program(bench_bodies LINKS fold_physics PkgConfig::bullet TBB::tbb)
