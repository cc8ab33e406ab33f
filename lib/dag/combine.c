#include "dag/combine.h"
void combine(Dag *dag) {
    (void)dag;
}
