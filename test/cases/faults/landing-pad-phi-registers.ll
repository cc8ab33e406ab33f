; flags: -stress-junk
; Two invokes share a landing pad and give its phis different values. Those are set on the way into the
; pad, perhaps in the registers that brought the exception, and are live from there on.
@format = private constant [10 x i8] c"%d %d %d\0A\00"
@first_throws = global i1 false
@_ZTIi = external constant ptr
declare i32 @printf(ptr, ...)
declare ptr @__cxa_allocate_exception(ptr)
declare void @__cxa_throw(ptr, ptr, ptr)
declare i32 @__gxx_personality_v0(...)

define void @throw_if(i1 %condition) noinline {
  br i1 %condition, label %throw, label %return
throw:
  %exception = call ptr @__cxa_allocate_exception(ptr inttoptr (i32 4 to ptr))
  call void @__cxa_throw(ptr %exception, ptr @_ZTIi, ptr null)
  unreachable
return:
  ret void
}

define i32 @main() personality ptr @__gxx_personality_v0 {
entry:
  %condition = load volatile i1, ptr @first_throws
  invoke void @throw_if(i1 %condition) to label %second unwind label %pad
second:
  invoke void @throw_if(i1 true) to label %wrong unwind label %pad
wrong:
  ret i32 1
pad:
  %a = phi i32 [ 1, %entry ], [ 4, %second ]
  %b = phi i32 [ 2, %entry ], [ 5, %second ]
  %c = phi i32 [ 3, %entry ], [ 6, %second ]
  landingpad { ptr, i32 } catch ptr null
  call i32 (ptr, ...) @printf(ptr @format, i32 %a, i32 %b, i32 %c)
  ret i32 0
}
