fold_test(render LINKS fold_render)
