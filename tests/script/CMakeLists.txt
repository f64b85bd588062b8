fold_test(script LINKS foldspace)
