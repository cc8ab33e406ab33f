; Exceptions pass through frames whose tail calls have grown or shrunk the area of their arguments.

@_ZTIi = external constant ptr
declare i32 @__gxx_personality_v0(...)
declare ptr @__cxa_allocate_exception(i32)
declare void @__cxa_throw(ptr, ptr, ptr)
declare ptr @__cxa_begin_catch(ptr)
declare void @__cxa_end_catch()

define void @throw_if(i32 %wanted) noinline {
  %throws = icmp ne i32 %wanted, 0
  br i1 %throws, label %throw, label %done
throw:
  %exception = call ptr @__cxa_allocate_exception(i32 4)
  call void @__cxa_throw(ptr %exception, ptr @_ZTIi, ptr null)
  unreachable
done:
  ret void
}

define tailcc void @many(i32 %where, [24 x i64] %padding) noinline {
  %here = and i32 %where, 2
  call void @throw_if(i32 %here)
  ret void
}

define tailcc void @few(i32 %where) noinline {
  %here = and i32 %where, 1
  call void @throw_if(i32 %here)
  musttail call tailcc void @many(i32 %where, [24 x i64] zeroinitializer)
  ret void
}

define tailcc void @none(i32 %where) noinline {
  %here = and i32 %where, 4
  call void @throw_if(i32 %here)
  ret void
}

define tailcc void @many_then_few(i32 %where, [24 x i64] %padding) noinline {
  musttail call tailcc void @none(i32 %where)
  ret void
}

; Gives 1 if it catches something and still finds its own frame.
define i32 @catches(i32 %where) noinline personality ptr @__gxx_personality_v0 {
  %mark = alloca i32
  store volatile i32 1, ptr %mark
  invoke tailcc void @few(i32 %where) to label %next unwind label %pad
next:
  invoke tailcc void @many_then_few(i32 %where, [24 x i64] zeroinitializer) to label %done unwind label %pad
pad:
  %caught = landingpad { ptr, i32 } catch ptr null
  %exception = extractvalue { ptr, i32 } %caught, 0
  call ptr @__cxa_begin_catch(ptr %exception)
  call void @__cxa_end_catch()
  %found = load volatile i32, ptr %mark
  ret i32 %found
done:
  ret i32 0
}

define i32 @main() {
  %before_growing = call i32 @catches(i32 1)
  %after_growing = call i32 @catches(i32 2)
  %after_shrinking = call i32 @catches(i32 4)
  %two = add i32 %before_growing, %after_growing
  %three = add i32 %two, %after_shrinking
  %status = sub i32 %three, 3
  ret i32 %status
}
