; link: -lstdc++
; Both ways out of an invoke give a phi of a large aggregate its value, and the landing pad still
; receives its exception.
%large = type [300 x i32]
@_ZTIi = external constant ptr
@ones = global %large zeroinitializer
declare ptr @__cxa_allocate_exception(ptr)
declare void @__cxa_throw(ptr, ptr, ptr)
declare ptr @__cxa_begin_catch(ptr)
declare void @__cxa_end_catch()
declare i32 @__gxx_personality_v0(...)

define void @maybe_throw(i1 %throws) noinline {
  br i1 %throws, label %throw, label %fine
throw:
  %exception = call ptr @__cxa_allocate_exception(ptr inttoptr (i32 4 to ptr))
  store i32 40, ptr %exception
  call void @__cxa_throw(ptr %exception, ptr @_ZTIi, ptr null)
  unreachable
fine:
  ret void
}

define i32 @last_member(i1 %throws) noinline personality ptr @__gxx_personality_v0 {
entry:
  %loaded = load %large, ptr @ones
  invoke void @maybe_throw(i1 %throws) to label %join unwind label %pad
pad:
  %kept = phi %large [ %loaded, %entry ]
  %landed = landingpad { ptr, i32 } catch ptr null
  %exception = extractvalue { ptr, i32 } %landed, 0
  %caught = call ptr @__cxa_begin_catch(ptr %exception)
  %thrown = load i32, ptr %caught
  call void @__cxa_end_catch()
  br label %join
join:
  %value = phi %large [ zeroinitializer, %entry ], [ %kept, %pad ]
  %extra = phi i32 [ 0, %entry ], [ %thrown, %pad ]
  %member = extractvalue %large %value, 299
  %sum = add i32 %member, %extra
  ret i32 %sum
}

define i32 @main() {
  store i32 2, ptr getelementptr (i32, ptr @ones, i32 299)
  %normal = call i32 @last_member(i1 false)
  %unwound = call i32 @last_member(i1 true)
  %excess = sub i32 %unwound, 42
  %status = or i32 %normal, %excess
  ret i32 %status
}
