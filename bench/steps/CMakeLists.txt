fold_program(bench_steps LINKS foldspace)
