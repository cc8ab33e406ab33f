; link: -lstdc++
; Both the landing pad and the normal edge of an invoke need `%i + 1`. What is computed after the
; invoke does not reach the landing pad, though the invoke's block dominates it.
@fmt = private constant [23 x i8] c"line %lld, index %lld\0A\00"
@items = global [8 x i8] c"\01\00\01\01\00\02\01\01"
@_ZTIi = external constant ptr
declare i32 @printf(ptr, ...)
declare ptr @__cxa_allocate_exception(ptr)
declare void @__cxa_throw(ptr, ptr, ptr)
declare ptr @__cxa_begin_catch(ptr)
declare void @__cxa_end_catch()
declare i32 @__gxx_personality_v0(...)

define void @check(i8 %item) noinline {
  %bad = icmp eq i8 %item, 2
  br i1 %bad, label %throw, label %fine
throw:
  %e = call ptr @__cxa_allocate_exception(ptr inttoptr (i32 4 to ptr))
  call void @__cxa_throw(ptr %e, ptr @_ZTIi, ptr null)
  unreachable
fine:
  ret void
}

define i64 @scan(ptr %items, i64 %n) noinline personality ptr @__gxx_personality_v0 {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %line, %join ]
  %good = phi i64 [ 0, %entry ], [ %last, %join ]
  %line = add nuw nsw i64 %i, 1
  %at = getelementptr i8, ptr %items, i64 %i
  %item = load i8, ptr %at
  %empty = icmp eq i8 %item, 0
  br i1 %empty, label %join, label %call
call:
  invoke void @check(i8 %item) to label %join unwind label %pad
pad:
  %l = landingpad { ptr, i32 } catch ptr null
  %e = extractvalue { ptr, i32 } %l, 0
  call ptr @__cxa_begin_catch(ptr %e)
  call i32 (ptr, ...) @printf(ptr @fmt, i64 %line, i64 %i)
  call void @__cxa_end_catch()
  br label %join
join:
  %last = phi i64 [ %line, %call ], [ %good, %pad ], [ %good, %loop ]
  %done = icmp eq i64 %line, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i64 %last
}

define i32 @main() {
  call i64 @scan(ptr @items, i64 8)
  ret i32 0
}
