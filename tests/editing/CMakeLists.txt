fold_test(editing LINKS foldspace)
