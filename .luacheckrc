std = "lua54"
max_line_length = 120
exclude_files = {"build", "docs/foldspace.d.lua"}
read_globals = {"vector", "rotation", "wait", "host"}
globals = {"world", "game"}
-- A script's functions are globals, which the engine calls.
allow_defined_top = true
ignore = {"131"}
