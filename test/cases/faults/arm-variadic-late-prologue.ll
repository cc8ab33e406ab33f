; targets: arm
; The usual logging function: `if (!verbose) return;` and then va_start. The variable arguments in r1
; to r3 must survive the test, wherever the prologue that saves them is put.
@verbose = internal global i32 1
@fmt = private constant [10 x i8] c"%d %d %d\0A\00"
declare i32 @vprintf(ptr, ptr)

define void @say(ptr %format, ...) noinline {
entry:
  %list = alloca ptr
  %level = load volatile i32, ptr @verbose
  %quiet = icmp eq i32 %level, 0
  br i1 %quiet, label %done, label %print
print:
  call void @llvm.va_start.p0(ptr %list)
  %arguments = load ptr, ptr %list
  call i32 @vprintf(ptr %format, ptr %arguments)
  call void @llvm.va_end.p0(ptr %list)
  br label %done
done:
  ret void
}

define i32 @main() {
  call void (ptr, ...) @say(ptr @fmt, i32 10, i32 20, i32 30)
  ret i32 0
}
