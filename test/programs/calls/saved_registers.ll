; targets: x86_64
; link: Inputs/saved_registers.c
; Functions that promise to preserve nearly every register do so, whatever their callees overwrite.
declare void @overwrite_volatile()
declare void @overwrite_all() "no_callee_saved_registers"
declare void @note_interrupt(i64, i64)

define x86_intrcc void @interrupt(ptr byval([5 x i64]) %frame) #0 {
  %address = load i64, ptr %frame
  call void @note_interrupt(i64 %address, i64 0)
  call void @overwrite_volatile()
  ret void
}

define x86_intrcc void @exception(ptr byval([5 x i64]) %frame, i64 %code) #0 {
  %address = load i64, ptr %frame
  call void @note_interrupt(i64 %address, i64 %code)
  tail call void @overwrite_volatile()
  ret void
}

define void @saves_all() #0 "no_caller_saved_registers" {
  tail call void @overwrite_volatile()
  ret void
}

define preserve_allcc void @preserves_all() #0 {
  tail call void @overwrite_volatile()
  ret void
}

define cxx_fast_tlscc void @fast_tls() {
  tail call void @overwrite_volatile()
  ret void
}

define void @calls_unsaving() {
  tail call void @overwrite_all()
  ret void
}

; It gives 0 if its frame pointer and its argument are the same after the call.
define i64 @keeps_frame_pointer(i64 %value) "frame-pointer"="all" {
  %before = call i64 asm sideeffect "movq %rbp, $0", "=r"()
  call void @overwrite_all()
  %after = call i64 asm sideeffect "movq %rbp, $0", "=r"()
  %moved = sub i64 %after, %before
  %result = or i64 %moved, %value
  ret i64 %result
}

attributes #0 = { "target-features"="+avx" }
