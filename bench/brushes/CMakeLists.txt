fold_program(bench_brushes LINKS foldspace)
