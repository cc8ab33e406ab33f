// Reading the names of registers in constraints.
#include "machine/inline_asm.h"

int asm_register_number(Text name, const char *prefixes, int limit) {
    Text prefix = name;
    int number = 0;
    for (int scale = 1; prefix.length && scale <= 10; scale *= 10, prefix.length--) {
        char digit = name.bytes[prefix.length - 1];
        if (digit < '0' || digit > '9')
            break;
        number += (digit - '0') * scale;
    }
    return prefix.length < name.length && number < limit &&
                   text_index_in(prefix, prefixes, ' ') >= 0
               ? number
               : -1;
}
