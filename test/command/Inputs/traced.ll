@note = constant [5 x i8] c"note\00"
@number = constant [4 x i8] c"%d\0A\00"
@kind = constant [9 x i8] c"kind %d\0A\00"
@event = constant [13 x i8] c"event %s %d\0A\00"
@typed = constant [22 x i8] c"typed event %d %s %d\0A\00"

define i32 @traced(i32 %x) "function-instrument"="xray-always" {
  call void @llvm.xray.customevent(ptr @note, i64 4)
  call void @llvm.xray.typedevent(i64 9, ptr @note, i64 3)
  %next = add i32 %x, 1
  ret i32 %next
}

define void @on_call(i32 %function, i32 %kind) {
  call i32 (ptr, ...) @printf(ptr @kind, i32 %kind)
  ret void
}

define void @on_event(ptr %text, i64 %size) {
  call i32 (ptr, ...) @printf(ptr @event, ptr %text, i64 %size)
  ret void
}

define void @on_typed_event(i64 %type, ptr %text, i64 %size) {
  call i32 (ptr, ...) @printf(ptr @typed, i64 %type, ptr %text, i64 %size)
  ret void
}

define void @show(i32 %x) {
  %result = call i32 @traced(i32 %x)
  call i32 (ptr, ...) @printf(ptr @number, i32 %result)
  ret void
}

define i32 @main() {
  call i32 @__xray_set_handler(ptr @on_call)
  call i32 @__xray_set_customevent_handler(ptr @on_event)
  call i32 @__xray_set_typedevent_handler(ptr @on_typed_event)
  call void @show(i32 6)
  call i32 @__xray_patch()
  call void @show(i32 7)
  call i32 @__xray_unpatch()
  call void @show(i32 8)
  ret i32 0
}

declare i32 @printf(ptr, ...)
declare i32 @__xray_set_handler(ptr)
declare i32 @__xray_set_customevent_handler(ptr)
declare i32 @__xray_set_typedevent_handler(ptr)
declare i32 @__xray_patch()
declare i32 @__xray_unpatch()
declare void @llvm.xray.customevent(ptr, i64)
declare void @llvm.xray.typedevent(i64, ptr, i64)
