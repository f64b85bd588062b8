fold_test(endurance LINKS fold_script faulty_driver)
