// The half of signatures.c that gcc compiles.
#include "signatures.h"

const Functions *exchange_with_gcc(const Functions *functions) {
    call_each(functions);
    return &own_functions;
}
