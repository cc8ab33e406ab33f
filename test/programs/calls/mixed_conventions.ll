; A tail call may lead from a convention that returns a type in registers to one that returns it in
; memory. A call with a stack map passes the value behind a swifterror argument both ways.
%four = type { i64, i64, i64, i64 }
@word = global i32 0

define %four @in_memory(i64 %last) noinline {
  %all = insertvalue %four zeroinitializer, i64 %last, 3
  ret %four %all
}

define swiftcc %four @in_registers(i64 %last) noinline {
  %all = tail call %four @in_memory(i64 %last)
  ret %four %all
}

define swiftcc i32 @advance(ptr swifterror %error) noinline {
  %old = load ptr, ptr %error
  %new = getelementptr i8, ptr %old, i32 1
  store ptr %new, ptr %error
  ret i32 5
}

define i1 @passes_error() noinline gc "statepoint-example" {
  %error = alloca swifterror ptr
  store ptr @word, ptr %error
  call swiftcc i32 @advance(ptr swifterror %error) [ "deopt"(i32 1) ]
  %token = call swiftcc token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(
      i64 0, i32 0, ptr elementtype(i32 (ptr)) @advance, i32 1, i32 0, ptr swifterror %error,
      i32 0, i32 0)
  %five = call i32 @llvm.experimental.gc.result.i32(token %token)
  %found = load ptr, ptr %error
  %has_moved = icmp eq ptr %found, getelementptr (i8, ptr @word, i32 2)
  %is_five = icmp eq i32 %five, 5
  %both = and i1 %has_moved, %is_five
  ret i1 %both
}

define i32 @main() {
  %all = call swiftcc %four @in_registers(i64 7)
  %last = extractvalue %four %all, 3
  %is_seven = icmp eq i64 %last, 7
  %passes = call i1 @passes_error()
  %both = and i1 %is_seven, %passes
  %status = select i1 %both, i32 0, i32 1
  ret i32 %status
}
