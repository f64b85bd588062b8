#include "blocks/components-1.inc"
