fold_test(physics LINKS fold_physics)
