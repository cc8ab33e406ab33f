; A trampoline on the stack passes its chain to a nested function.
; link: -Wl,--no-warn-execstack
; not-on-windows: an object cannot ask for an executable stack

define internal i32 @nested(ptr nest %chain, i32 %subtrahend) {
  %minuend = load i32, ptr %chain
  %difference = sub i32 %minuend, %subtrahend
  ret i32 %difference
}

define i32 @main() {
  %trampoline = alloca [48 x i8], align 16
  %variable = alloca i32
  store i32 42, ptr %variable
  call void @llvm.init.trampoline(ptr %trampoline, ptr @nested, ptr %variable)
  %function = call ptr @llvm.adjust.trampoline(ptr %trampoline)
  %status = call i32 %function(i32 42)
  ret i32 %status
}

declare void @llvm.init.trampoline(ptr, ptr, ptr)
declare ptr @llvm.adjust.trampoline(ptr)
