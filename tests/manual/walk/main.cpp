#include "blocks/physics-1.inc"
