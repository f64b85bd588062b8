include(${blocks}/components-3.inc)
fold_warnings(turrets)
