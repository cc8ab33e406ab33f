"""Runs inside gdb for check-variables: prints every variable that has a value, a line for each scalar in it.

Each frame also gets a line, for a variable that is named (frame).
"""

import gdb


def scalars(name, value):
    kind = value.type.strip_typedefs()
    if kind.code == gdb.TYPE_CODE_STRUCT:
        for field in kind.fields():
            yield from scalars(f"{name}.{field.name}", value[field])
    elif kind.code == gdb.TYPE_CODE_ARRAY:
        for index in range(kind.range()[1] + 1):
            yield from scalars(f"{name}[{index}]", value[index])
    elif not value.is_optimized_out:
        if kind.code == gdb.TYPE_CODE_PTR:
            yield name, int(value) - int(gdb.parse_and_eval("(long)&table"))
        else:
            yield name, repr(float(value)) if kind.code == gdb.TYPE_CODE_FLT else value.format_string(format="d")


def print_frame(event, frame):
    print("value", event, frame.name(), "(frame)", "present")
    block = frame.block()
    while block:
        for symbol in block:
            try:
                for name, value in scalars(symbol.name, symbol.value(frame)) if symbol.needs_frame else ():
                    print("value", event, frame.name(), name, value)
            except gdb.error as error:
                if not any(excuse in str(error) for excuse in ("optimized out", "DW_OP_entry_value")):
                    print("fault", event, frame.name(), symbol.name, error)
        block = None if block.function else block.superblock


def print_frames(event, most=100):
    frame = gdb.newest_frame()
    while frame and frame.name() != "main" and most:
        if frame.function():
            print_frame(event, frame)
            most -= frame.type() == gdb.NORMAL_FRAME
        frame = frame.older()


def has_ended():
    return gdb.newest_frame().name() == "finish"


def stop_at_calls():
    gdb.execute("break finish\nbreak stop\ncontinue", to_string=True)
    event = 0
    while not has_ended():
        print_frames(event := event + 1)
        gdb.execute("continue", to_string=True)
    print("ended")


def stop_at_instructions(count):
    gdb.execute("break main\ncontinue", to_string=True)
    while count and not has_ended():
        print_frames(hex(gdb.newest_frame().pc()), most=2)
        gdb.execute("stepi", to_string=True)
        count -= 1
    print("ended")
