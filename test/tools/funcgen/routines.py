"""What programs share with runtime.cpp and libc: the globals, and the signatures of the routines."""

from .model import DOUBLE, I1, I8, I32, I64, POINTER, VOID, GlobalAddress, Routine, Type, signature_of

# @memory starts with a window of input. The driver puts the function's result and any exception that escapes it after
# that, and the rest is handed out to the values that the program shows.
WINDOW = 64
RESULT_OFFSET, EXCEPTION_OFFSET, FIRST_SLOT = 64, 72, 80
MEMORY_SIZE = 4096
FILLER = 0x5A  # each byte after the window, at first

WINDOW_ALIGNMENT = 16
BY_VALUE = f"byval([{WINDOW} x i8]) align {WINDOW_ALIGNMENT}"

CALL_DEPTH = 3  # A function at each depth has a pointer of its own in @kept, and a buffer in @jump_buffers.
JUMP_BUFFER_SIZE = 1024
VA_LIST_SIZE = 32

# The first load from each tripwire raises a signal, whose handler overwrites the stack below the red zone.
TRIPWIRE_COUNT, TRIPWIRE_SIZE = 4, 65536

GLOBAL_SIZES = {"memory": MEMORY_SIZE, "kept": CALL_DEPTH * POINTER.size, "jump_buffers": CALL_DEPTH * JUMP_BUFFER_SIZE,
                "tripwires": TRIPWIRE_COUNT * TRIPWIRE_SIZE}


def address_in(name: str, offset: int = 0) -> GlobalAddress:
    return GlobalAddress(POINTER, name, offset)


def _routine(result: Type, name: str, *parameters: Type, **fields: object) -> Routine:
    return Routine(POINTER, signature_of(result, *parameters), name, **fields)


ROUTINES = {routine.name: routine for routine in (
    _routine(I32, "churn", I32),
    _routine(VOID, "slide", POINTER),
    _routine(VOID, "throw_if", I32, I32, may_throw=True),
    _routine(I32, "caught", POINTER),
    _routine(VOID, "jump_if", I32, POINTER),
    _routine(I32, "_setjmp", POINTER, attributes="returns_twice"),
    _routine(VOID, "_longjmp", POINTER, I32, attributes="noreturn"),
    *(_routine(type, f"next_{type}", POINTER) for type in (I32, I64, DOUBLE)),
    _routine(VOID, "llvm.va_start.p0", POINTER),
    _routine(VOID, "llvm.va_end.p0", POINTER),
    _routine(VOID, "llvm.lifetime.start.p0", POINTER),
    _routine(VOID, "llvm.lifetime.end.p0", POINTER),
    _routine(POINTER, "llvm.stacksave.p0"),
    _routine(VOID, "llvm.stackrestore.p0", POINTER),
    _routine(VOID, "llvm.memset.p0.i32", POINTER, I8, I32, I1),
    _routine(VOID, "llvm.memcpy.p0.p0.i32", POINTER, POINTER, I32, I1),
    _routine(VOID, "llvm.memmove.p0.p0.i32", POINTER, POINTER, I32, I1),
)}
