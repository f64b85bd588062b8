fold_test(collision LINKS fold_collision)
