// Writing constants. An assembler's time goes by directives more than by bytes, so zeros and
// padding gather into one run, bytes into strings, and values of one size into rows.
#include "emit/data.h"

#include "emit/address.h"
#include "emit/coff_sections.h"
#include "object/coff.h"

enum {
    LONGEST_ROW = 8,
    LONGEST_STRING = 256,
    SHORTEST_ZERO_RUN = 16, // that is worth breaking a string for
};

// The row comes before the zeros. Neither has been handed to the object yet.
typedef struct DataWriter {
    Object object;
    uint64_t position; // bytes so far, counting the row and the zeros
    uint64_t zeros;
    ObjectValue *row;
    unsigned row_count, value_size;
    uint8_t partial_byte, partial_bits; // of a vector whose lanes are not whole bytes
} DataWriter;

static void flush_row(DataWriter *writer) {
    if (writer->row_count)
        object_values(writer->object, writer->value_size, writer->row, writer->row_count);
    writer->row_count = 0;
}

static void flush(DataWriter *writer) {
    flush_row(writer);
    if (writer->zeros)
        object_zeros(writer->object, writer->zeros);
    writer->zeros = 0;
}

static void write_zeros(DataWriter *writer, uint64_t count) {
    writer->zeros += count;
    writer->position += count;
}

static void pad_to(DataWriter *writer, uint64_t position) {
    write_zeros(writer, position - writer->position);
}

// Gives the place in the row for the next value. A single zero before it joins the row too.
static ObjectValue *add_to_row(DataWriter *writer, unsigned size) {
    if (writer->zeros == size && writer->row_count && writer->value_size == size) {
        writer->row[writer->row_count++] = number_value(0);
        writer->zeros = 0;
    }
    if (writer->zeros || writer->value_size != size || writer->row_count >= LONGEST_ROW)
        flush(writer);
    writer->value_size = size;
    writer->position += size;
    return &writer->row[writer->row_count++];
}

static void write_integer(DataWriter *writer, uint64_t value, unsigned size) {
    if (!value) {
        write_zeros(writer, size);
        return;
    }
    *add_to_row(writer, size) = number_value(sign_extend(value, size * 8));
}

// Appends bits to a run that need not start or end on a byte.
static void write_bits(DataWriter *writer, const uint64_t *words, uint32_t bits) {
    for (uint32_t done = 0; done < bits;) {
        unsigned width = MIN(bits - done, 8U - writer->partial_bits);
        if (!writer->partial_bits && width == 8)
            width = 1U << floor_log2(MIN(bits - done, 64));
        uint64_t field = words ? words_extract(words, done, width) : 0;
        done += width;
        if (width >= 8) {
            write_integer(writer, field, width / 8);
            continue;
        }
        writer->partial_byte |= (uint8_t)(field << writer->partial_bits);
        writer->partial_bits += width;
        if (writer->partial_bits == 8) {
            write_integer(writer, writer->partial_byte, 1);
            writer->partial_byte = writer->partial_bits = 0;
        }
    }
}

static void finish_bits(DataWriter *writer) {
    if (writer->partial_bits)
        write_bits(writer, NULL, 8U - writer->partial_bits);
}

static uint64_t leading_zero_bytes(const char *bytes, uint64_t count) {
    uint64_t zeros = 0;
    while (zeros < count && !bytes[zeros])
        zeros++;
    return zeros;
}

static void write_bytes(DataWriter *writer, const char *bytes, uint64_t count) {
    while (count) {
        uint64_t length = leading_zero_bytes(bytes, count);
        if (length >= SHORTEST_ZERO_RUN || length == count) {
            write_zeros(writer, length);
        } else {
            length = MIN(count, LONGEST_STRING);
            bool is_terminated = !bytes[length - 1];
            flush(writer);
            object_string(writer->object, (Text){bytes, (uint32_t)length - is_terminated},
                          is_terminated);
            writer->position += length;
        }
        bytes += length;
        count -= length;
    }
}

// The signed pointer that the constant is, perhaps cast to another type of its width; or NULL.
static const Constant *find_signed_pointer(const Constant *constant) {
    while (constant->kind == CONSTANT_EXPRESSION && ir_opcode_is_cast(constant->opcode) &&
           constant->type->bits == constant->elements[0]->type->bits &&
           (constant->opcode == IR_PTRTOINT || constant->opcode == IR_INTTOPTR))
        constant = constant->elements[0];
    return constant->kind == CONSTANT_SIGNED_POINTER ? constant : NULL;
}

static void write_signed_pointer(DataWriter *writer, const Constant *constant) {
    Arena *arena = writer->object.out->arena;
    LinkedValue value = evaluate_constant(constant->elements[SIGNED_POINTER], 0, arena->failure);
    if (!writer->object.format->has_signed_addresses)
        fail_at(arena->failure, constant->location,
                "signed pointers ('ptrauth') are not supported on this target");
    if (!value.added || value.subtracted || value.bits != 64)
        fail_at(arena->failure, constant->location,
                "a 'ptrauth' constant of anything but an address is not supported");
    ObjectValue *written = add_to_row(writer, 8);
    *written = value_in_object(&value, arena);
    written->form = FORM_SIGNED;
    written->schema = constant_schema(constant);
}

// Writes the bits of a scalar, or of one lane of a vector, with no padding.
static void write_lane(DataWriter *writer, const Constant *constant, uint64_t lane) {
    uint32_t bits = type_scalar(constant->type)->bits;
    if (constant->kind == CONSTANT_AGGREGATE || constant->kind == CONSTANT_SPLAT)
        constant = constant->elements[constant->kind == CONSTANT_SPLAT ? 0 : lane];
    if (constant->kind == CONSTANT_SCALAR) {
        write_bits(writer, constant_words(constant), bits);
        return;
    }
    if (UNLIKELY(constant->operator_count) && find_signed_pointer(constant)) {
        write_signed_pointer(writer, find_signed_pointer(constant));
        return;
    }
    Arena *arena = writer->object.out->arena;
    Failure *failure = arena->failure;
    LinkedValue value = evaluate_constant(constant, lane, failure);
    uint32_t written = MIN(value.bits, 64);
    if (!value.added && !value.subtracted) {
        write_bits(writer, &value.offset, written);
    } else if (value.added && written >= 8 && is_power_of_two(written) && !writer->partial_bits &&
               (!value.subtracted || written == bits)) {
        ObjectValue address = value_in_object(&value, arena);
        if (value.subtracted && writer->object.format->is_coff &&
            !(written == 32 && is_image_base(address.subtracted)))
            check_coff_distance(value.added, constant->location, failure);
        *add_to_row(writer, written / 8) = address;
    } else {
        fail_at(failure, constant->location,
                "this address is not supported in data: no relocation has its form and size");
    }
    write_bits(writer, NULL, bits - written);
}

static void write_constant(DataWriter *writer, const Constant *constant) {
    uint64_t start = writer->position, size = constant->type->size;
    // A bitcast is defined by what lies in memory.
    while (constant->kind == CONSTANT_EXPRESSION && constant->opcode == IR_BITCAST)
        constant = constant->elements[0];
    const Type *type = constant->type;
    if (constant->kind == CONSTANT_BYTES) {
        write_bytes(writer, constant->bytes, type->count);
    } else if (constant->kind == CONSTANT_AGGREGATE && type_is_aggregate(type)) {
        for (uint64_t i = 0; i < type->count; i++) {
            pad_to(writer, start + type_member_offset(type, i));
            write_constant(writer, constant->elements[i]);
        }
    } else if (constant->kind != CONSTANT_ZERO && constant->kind != CONSTANT_UNDEFINED) {
        uint64_t lanes = type->kind == TYPE_VECTOR ? type->count : 1;
        for (uint64_t lane = 0; lane < lanes; lane++)
            write_lane(writer, constant, lane);
        finish_bits(writer);
    }
    pad_to(writer, start + size);
}

void write_constant_data(Object object, const Constant *constant) {
    ObjectValue row[LONGEST_ROW + 1]; // a zero may join a full row
    DataWriter writer = {object, .row = row};
    write_constant(&writer, constant);
    flush(&writer);
}

bool constant_is_all_zeros(const Constant *constant) {
    switch (constant->kind) {
    case CONSTANT_ZERO:
    case CONSTANT_UNDEFINED: return true;
    case CONSTANT_SCALAR:
        for (uint32_t word = 0; word * 64 < constant->type->bits; word++)
            if (constant_words(constant)[word])
                return false;
        return true;
    case CONSTANT_BYTES:
        return leading_zero_bytes(constant->bytes, constant->type->count) == constant->type->count;
    case CONSTANT_AGGREGATE:
    case CONSTANT_SPLAT:
        for (uint64_t i = 0; i < constant_operand_count(constant); i++)
            if (!constant_is_all_zeros(constant->elements[i]))
                return false;
        return true;
    default: return false;
    }
}

void constant_visit_addresses(const Constant *constant, void (*visit)(void *, const Constant *),
                              void *context) {
    if (constant->kind == CONSTANT_GLOBAL || constant->kind == CONSTANT_BLOCK_ADDRESS)
        visit(context, constant);
    for (uint64_t i = 0, count = constant_operand_count(constant); i < count; i++)
        if (constant->elements[i]->kind != CONSTANT_SCALAR)
            constant_visit_addresses(constant->elements[i], visit, context);
}

unsigned constant_string_character_size(const Constant *constant) {
    const Type *type = constant->type;
    if (type->kind != TYPE_ARRAY || !type->count || type->element->kind != TYPE_INTEGER)
        return 0;
    uint64_t last = type->count - 1;
    if (constant->kind == CONSTANT_BYTES)
        return memchr(constant->bytes, 0, type->count) == constant->bytes + last;
    unsigned bits = type->element->bits;
    if (constant->kind != CONSTANT_AGGREGATE || (bits != 8 && bits != 16 && bits != 32))
        return 0;
    for (uint64_t i = 0; i <= last; i++) {
        const Constant *character = constant->elements[i];
        if (character->kind != CONSTANT_SCALAR || (character->bits == 0) != (i == last))
            return 0;
    }
    return bits / 8;
}
