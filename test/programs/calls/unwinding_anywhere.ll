; targets: x86_64
; link: Inputs/single_step.c
; The unwinder finds the caller from every instruction of frames that are probed, realigned or moved.
declare void @leaf(ptr)
declare void @saves_nothing() "no_callee_saved_registers"

define internal void @probed_in_steps() uwtable noinline "probe-stack"="inline-asm" {
  %bytes = alloca [12270 x i8]
  call void @leaf(ptr %bytes)
  ret void
}

define internal void @probed_in_loop() uwtable noinline "probe-stack"="inline-asm" {
  %bytes = alloca [50000 x i8]
  call void @leaf(ptr %bytes)
  ret void
}

define internal void @realigned(i64 %size) uwtable noinline alignstack(64) "probe-stack"="inline-asm" {
  %bytes = alloca i8, i64 %size
  call void @leaf(ptr %bytes)
  call void @leaf(ptr %bytes)
  ret void
}

define internal void @loses_frame_pointer() uwtable noinline "frame-pointer"="all" {
  call void @saves_nothing()
  call void @leaf(ptr null)
  ret void
}

define internal preserve_allcc void @saves_vectors() uwtable noinline {
  call void @leaf(ptr null)
  ret void
}

define internal tailcc void @many([12 x i64] %words) uwtable noinline {
  call void @leaf(ptr null)
  ret void
}

define internal tailcc void @few() uwtable noinline "probe-stack"="inline-asm" {
  tail call tailcc void @many([12 x i64] zeroinitializer)
  ret void
}

define void @stepped() uwtable {
  call void @probed_in_steps()
  call void @probed_in_loop()
  call void @realigned(i64 9000)
  call void @loses_frame_pointer()
  call preserve_allcc void @saves_vectors()
  call tailcc void @few()
  ret void
}
