fold_test(ui LINKS foldspace)
