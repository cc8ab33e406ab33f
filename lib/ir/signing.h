// Pointer authentication. A signed pointer has a hash in its unused high bits, which is made from
// the pointer, a secret key and a *discriminator*. Only code that names the same key and the same
// discriminator can use it.
#ifndef ISELC_IR_SIGNING_H
#define ISELC_IR_SIGNING_H

#include <stdbool.h>
#include <stdint.h>

typedef enum SigningKey { KEY_CODE_A, KEY_CODE_B, KEY_DATA_A, KEY_DATA_B } SigningKey;

// The discriminator is a number, or an address, or an address with the number in its top 16 bits
// if there are both and the number is not 0.
typedef struct SigningSchema {
    uint16_t number;
    uint8_t key; // SigningKey
    bool uses_address;
} SigningSchema;

// A schema as one immediate operand, and back.
static inline int32_t pack_schema(SigningSchema schema) {
    return schema.number | schema.key << 16 | schema.uses_address << 18;
}

static inline SigningSchema unpack_schema(int64_t bits) {
    return (SigningSchema){(uint16_t)bits, bits >> 16 & 3, bits >> 18 & 1};
}

#endif
