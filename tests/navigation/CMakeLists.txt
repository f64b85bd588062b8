fold_test(navigation LINKS fold_navigation)
