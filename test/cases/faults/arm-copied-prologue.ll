; targets: arm
; link: -lstdc++
; @report needs its frame only in a short block that two others jump to. However that block is laid out
; or copied, the unwind table describes one prologue, so an exception passes through @report.
@fmt = private constant [11 x i8] c"caught %d\0A\00"
@log = global i32 0
@_ZTIi = external constant ptr
declare i32 @printf(ptr, ...)
declare ptr @__cxa_allocate_exception(i32)
declare void @__cxa_throw(ptr, ptr, ptr)
declare ptr @__cxa_begin_catch(ptr)
declare void @__cxa_end_catch()
declare i32 @__gxx_personality_v0(...)

define void @fail() noinline {
  %e = call ptr @__cxa_allocate_exception(i32 4)
  store i32 42, ptr %e
  call void @__cxa_throw(ptr %e, ptr @_ZTIi, ptr null)
  unreachable
}

define void @report(ptr %p, i32 %level) noinline {
entry:
  %quiet = icmp eq ptr %p, null
  br i1 %quiet, label %out, label %choose, !prof !0
choose:
  %high = icmp ugt i32 %level, 5
  br i1 %high, label %a, label %b
a:
  store volatile i32 1, ptr %p
  store volatile i32 2, ptr %p
  store volatile i32 3, ptr %p
  br label %slow
b:
  store volatile i8 4, ptr %p
  store volatile i8 5, ptr %p
  store volatile i8 6, ptr %p
  br label %slow
slow:
  call void @fail()
  ret void
out:
  ret void
}

define i32 @main() personality ptr @__gxx_personality_v0 {
  invoke void @report(ptr @log, i32 9) to label %done unwind label %pad
pad:
  %l = landingpad { ptr, i32 } catch ptr null
  %e = extractvalue { ptr, i32 } %l, 0
  %o = call ptr @__cxa_begin_catch(ptr %e)
  %v = load i32, ptr %o
  call i32 (ptr, ...) @printf(ptr @fmt, i32 %v)
  call void @__cxa_end_catch()
  br label %done
done:
  ret i32 0
}

!0 = !{!"branch_weights", i32 1, i32 9}
