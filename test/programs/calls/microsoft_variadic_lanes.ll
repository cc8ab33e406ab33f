; targets: x86_64
; Under win64cc, each lane of a variadic vector that is passed lane by lane is in an integer
; register as well as a vector one, so va_arg finds it.
define win64cc double @last_lane(i32 %first, ...) noinline {
  %list = alloca ptr
  call void @llvm.va_start(ptr %list)
  %vector = va_arg ptr %list, <3 x double>
  %lane = extractelement <3 x double> %vector, i32 2
  ret double %lane
}

define i32 @main() {
  %lane = call win64cc double (i32, ...) @last_lane(i32 0,
      <3 x double> <double 1.0, double 2.0, double 3.0>)
  %is_wrong = fcmp une double %lane, 3.0
  %status = zext i1 %is_wrong to i32
  ret i32 %status
}
