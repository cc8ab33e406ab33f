// Writing a variable's DWARF location description. A variable may be in one place. It may also be a
// composite, whose pieces are each in a register, in memory, computed or missing.
#include "debug/locator.h"

// A location description under construction, from the variable's lowest bits up.
typedef struct Composite {
    Locator *locator;
    uint64_t bits, done; // the size of the variable, and how much of it is described so far
    Data before;         // the output as it was before the current piece, to go back to
} Composite;

// Starts a piece at this bit. A gap before it becomes an empty piece, which means "optimised out".
static void begin_piece(Composite *composite, uint64_t start) {
    composite->before = *composite->locator->out;
    if (start > composite->done)
        data_piece(composite->locator->out, start - composite->done);
}

// Finishes the piece, or takes back all that was written for it if it was not found.
static bool end_piece(Composite *composite, Fragment piece, bool is_found) {
    if (!is_found) {
        data_rewind(composite->locator->out, &composite->before);
        return false;
    }
    if (piece.end - piece.start < composite->bits)
        data_piece(composite->locator->out, piece.end - piece.start);
    composite->done = piece.end;
    return true;
}

static void add_in_memory(Composite *composite, const Definition *definition, Fragment piece) {
    Locator *locator = composite->locator;
    begin_piece(composite, piece.start);
    bool is_found =
        piece.start % 8 == 0 && evaluate_definition(locator, definition) == word_bits(locator);
    data_add_offset(locator->out, (int64_t)((uint64_t)definition->offset + piece.start / 8));
    end_piece(composite, piece, is_found);
}

// Finishes a piece whose value is on top of the stack. That number has `width` good bits, which are
// the variable's bits from `start` on. A width of 0 means that it could not be computed.
static void end_computed_piece(Composite *composite, Fragment piece, uint64_t start,
                               unsigned width) {
    Locator *locator = composite->locator;
    if (width % 8 && start + width < piece.end)
        extend_top(locator, width, false);
    piece.end = MIN(piece.end, start + align_up(width, 8));
    if (piece.start > start) {
        push_number(locator, piece.start - start);
        data_byte(locator->out, DW_OP_shr);
    }
    data_byte(locator->out, DW_OP_stack_value);
    end_piece(composite, piece, width && piece.start < piece.end);
}

// Adds a piece of a constant that does not fit DWARF's stack, as literal bytes. The constant starts
// at bit `start` of the variable.
static void add_bytes(Composite *composite, const Constant *constant, Fragment piece,
                      uint64_t start) {
    enum { MOST_BITS = 1024 };
    Data *out = composite->locator->out;
    uint64_t bits = constant->kind == CONSTANT_SCALAR ? constant->type->bits : 0;
    begin_piece(composite, piece.start);
    if (piece.end - start > MOST_BITS || (piece.start - start) % 8) {
        end_piece(composite, piece, false);
        return;
    }
    data_byte(out, DW_OP_implicit_value);
    data_unsigned(out, divide_rounding_up(piece.end - piece.start, 8));
    for (uint64_t at = piece.start - start; at < piece.end - start; at += 8)
        data_byte(out, at < bits ? (unsigned)words_extract(constant_words(constant), at, 8) : 0);
    end_piece(composite, piece, true);
}

// Writes the register or memory in which the part lies, without its first `skipped` bits. Returns
// false, having written nothing, if it has no such place. `is_whole` says that the piece is all of
// the variable.
static bool locate_part(Composite *composite, const ValuePart *part, uint64_t skipped,
                        bool is_whole) {
    Locator *locator = composite->locator;
    const DebugCode *code = locator->code;
    if (part->bits % 8 || skipped % 8)
        return false;
    if (part->source.kind == SOURCE_STACK)
        return push_argument_address(locator, part->source.offset + (int64_t)skipped / 8);
    Place place = part->source.kind == SOURCE_MACHINE_VALUE
                      ? locator_place(locator, part->source.index)
                      : NOWHERE;
    // Some targets keep a float in the format of a double. A debugger converts it back only from a
    // register that is the whole variable.
    if (code->machine->isa->patch->spills_floats_as_doubles &&
        value_type(code->function, part->value)->kind == TYPE_FLOAT &&
        (is_slot(place) || !is_whole))
        return false;
    if (is_slot(place))
        return push_slot_address(locator, place - FIRST_SLOT_PLACE, (int64_t)skipped / 8);
    if (place && !skipped)
        locate_register(locator, (Register)place);
    return place && !skipped;
}

// A piece has a fixed size, so a scalable value must be in one place, and be all of the variable.
static void add_scalable(Composite *composite, ValueId value, Fragment wanted) {
    Locator *locator = composite->locator;
    const Type *type = value_type(locator->code->function, value);
    uint32_t first = locator->first_part[value];
    if (locator->first_part[value + 1] != first + 1 || wanted.end - wanted.start != composite->bits)
        return;
    const ValuePart *part = &locator->code->tracker->parts.items[first];
    begin_piece(composite, 0);
    end_piece(composite, wanted,
              part->bits == 8 * type->size && locate_part(composite, part, 0, true));
}

// Adds the `wanted` bits of the variable from the parts of an IR value, which starts at the
// variable's bit `value_start`. Each part is given as a place if it can be, since a debugger can
// then assign to it, and otherwise as a computed number.
static void add_parts(Composite *composite, ValueId value, Fragment wanted, uint64_t value_start) {
    Locator *locator = composite->locator;
    const Type *type = value_type(locator->code->function, value);
    if (type->has_scalable_size && locator->code->machine->has_scalable_vectors) {
        add_scalable(composite, value, wanted);
        return;
    }
    for (uint32_t i = locator->first_part[value]; i < locator->first_part[value + 1]; i++) {
        const ValuePart *part = &locator->code->tracker->parts.items[i];
        uint64_t start = value_start + part->start;
        // The rest of a long double is padding.
        uint64_t end = start + (type->kind == TYPE_FP80 ? 8 * type->size : align_up(part->bits, 8));
        Fragment piece = {MAX(wanted.start, start), MIN(wanted.end, end)};
        if (piece.start >= piece.end)
            continue;
        begin_piece(composite, piece.start);
        if (locate_part(composite, part, piece.start - start,
                        piece.end - piece.start == composite->bits))
            end_piece(composite, piece, true);
        else if ((type->kind == TYPE_INTEGER || type->kind == TYPE_POINTER) &&
                 part->bits <= word_bits(locator) && push_source(locator, &part->source))
            end_computed_piece(composite, piece, start, part->bits);
        else
            end_piece(composite, piece, false);
    }
}

// Adds a piece that is not in memory. A plain IR value or a wide constant is tried first. Anything
// else, or a value that turns out to be nowhere, is computed by an expression.
static void add_value(Composite *composite, const Definition *definition, Fragment piece) {
    Locator *locator = composite->locator;
    uint64_t start = definition->fragment.start, done = composite->done;
    const Constant *constant = value_constant(locator->code->function, definition->operands[0]);
    if (definition->expression.count == 0 && !constant) {
        add_parts(composite, definition->operands[0], piece, start);
    } else if (definition->expression.count == 0 && !stack_width(locator, constant->type) &&
               (constant->kind == CONSTANT_SCALAR || constant->kind == CONSTANT_ZERO)) {
        piece.end = MIN(piece.end, start + 8 * constant->type->size);
        if (piece.start < piece.end)
            add_bytes(composite, constant, piece, start);
    }
    if (composite->done != done)
        return;
    begin_piece(composite, piece.start);
    end_computed_piece(composite, piece, start, evaluate_definition(locator, definition));
}

// Looks up the definition of each piece, joins neighbouring pieces whose definitions agree, and
// describes each in turn.
void locate_variable(Locator *locator, Reaching *reaching, const Variable *variable,
                     Pieces pieces) {
    Composite composite = {.locator = locator, .bits = variable->bits};
    bool needs_origin = false;
    array_for_each (piece, &pieces) {
        piece->current = definition_at(reaching, piece, locator->point, &locator->until);
        needs_origin |= piece->current && !piece->home;
    }
    for (const Piece *piece = pieces.items, *end = piece + pieces.count; piece != end; piece++) {
        const Definition *definition = piece->current;
        Fragment bits = piece->bits;
        while (piece + 1 != end && piece[1].bits.start == bits.end &&
               definitions_agree(locator->code->function, definition, piece[1].current))
            bits.end = (++piece)->bits.end;
        if (definition && definition->is_address)
            add_in_memory(&composite, definition, bits);
        else if (definition)
            add_value(&composite, definition, bits);
    }
    if (composite.done && needs_origin)
        locator->until = MIN(locator->until, end_of_stretch(reaching, locator->point));
    if (composite.done && composite.done < variable->bits && variable->bits != UNKNOWN_BITS)
        data_piece(locator->out, variable->bits - composite.done);
}
