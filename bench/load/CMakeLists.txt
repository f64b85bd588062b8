fold_program(bench_load LINKS foldspace)
