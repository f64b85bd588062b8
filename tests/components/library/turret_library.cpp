// A shared library that the programs load to know the turret.
#include "../turret.hpp"
