const std = @import("std");

const Shape = union(enum) { square: u32, circle: f64 };

fn area(shape: Shape) error{Empty}!f64 {
    return switch (shape) {
        .square => |side| if (side == 0) error.Empty else @floatFromInt(side * side),
        .circle => |radius| std.math.pi * radius * radius,
    };
}

pub fn main() !void {
    var arena = std.heap.ArenaAllocator.init(std.heap.page_allocator);
    defer arena.deinit();
    var counts = std.StringHashMap(u32).init(arena.allocator());
    var words = std.mem.tokenizeScalar(u8, "a b c a b a", ' ');
    while (words.next()) |word| {
        const entry = try counts.getOrPutValue(word, 0);
        entry.value_ptr.* += 1;
    }

    const lanes: @Vector(4, u32) = .{ counts.count(), 2, 3, 4 };
    const wide = @as(u128, std.math.maxInt(u64)) * counts.get("a").?;
    std.debug.print("{} {} {d:.3} {!}\n", .{
        wide,
        @reduce(.Add, lanes * lanes),
        try area(.{ .circle = 2 }),
        area(.{ .square = 0 }),
    });
}
