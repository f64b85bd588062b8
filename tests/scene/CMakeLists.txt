fold_test(scene LINKS fold_scene)
