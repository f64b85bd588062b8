fold_test(endurance LINKS fold_runtime faulty_driver)
