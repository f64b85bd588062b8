fold_test(core LINKS fold_core TBB::tbb)
target_compile_definitions(test_core PRIVATE CMAKE_PROGRAM="${CMAKE_COMMAND}")
