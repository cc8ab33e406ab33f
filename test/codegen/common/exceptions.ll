; A function that catches names its personality and has a table of its calls and types.
; RUN: check-each-target %s

@_ZTIi = external constant ptr
declare i32 @__gxx_personality_v0(...)
declare void @may_throw()
declare void @handle(ptr)

; CHECK-LABEL:  {{^}}catches:
; X86_64:       .cfi_personality 0x9b,DW.ref.__gxx_personality_v0
; X86_64:       movq %rax, %rdi
; X86_64:       .gcc_except_table
; X86_64:       .long DW.ref._ZTIi-.
; AARCH64:      .cfi_personality 0x9b,DW.ref.__gxx_personality_v0
; AARCH64:      .gcc_except_table
; AARCH64:      .long DW.ref._ZTIi-.
; ARM:          .save {{.*}}lr
; ARM:          .personality __gxx_personality_v0
; ARM:          .handlerdata
; ARM:          .byte 0xff,0x90
; ARM:          .long _ZTIi(target2)
; PPC64LE:      .cfi_personality 0x9b,DW.ref.__gxx_personality_v0
; PPC64LE:      .gcc_except_table
; PPC64LE:      .long DW.ref._ZTIi-.
; RISCV64:      .cfi_personality 0x9b,DW.ref.__gxx_personality_v0
; RISCV64:      .gcc_except_table
; RISCV64:      .long DW.ref._ZTIi-.
define void @catches() personality ptr @__gxx_personality_v0 {
  invoke void @may_throw() to label %done unwind label %pad
pad:
  %caught = landingpad { ptr, i32 } catch ptr @_ZTIi
  %exception = extractvalue { ptr, i32 } %caught, 0
  call void @handle(ptr %exception)
  br label %done
done:
  ret void
}

; CHECK-LABEL:  {{^}}cleans_up:
; CHECK:        handle
; X86_64:       _Unwind_Resume
; AARCH64:      _Unwind_Resume
; ARM:          __cxa_end_cleanup
; PPC64LE:      _Unwind_Resume
; RISCV64:      _Unwind_Resume
; CHECK:        .byte 0xff,0xff
define void @cleans_up() personality ptr @__gxx_personality_v0 {
  invoke void @may_throw() to label %done unwind label %pad
pad:
  %caught = landingpad { ptr, i32 } cleanup
  call void @handle(ptr null)
  resume { ptr, i32 } %caught
done:
  ret void
}

; C++'s personality has nothing to do where there is no landing pad.
; CHECK-LABEL:  {{^}}lets_pass:
; CHECK-NOT:    personality
; CHECK:        .size lets_pass
; CHECK-NOT:    personality
define void @lets_pass() personality ptr @__gxx_personality_v0 {
  call void @may_throw()
  ret void
}

declare i32 @own_routine(...)

; A runtime's own is told of every frame.
; CHECK-LABEL:  {{^}}is_watched:
; CHECK:        personality {{.*}}own_routine
; CHECK:        {{.uleb128 .*,0,0|.long .*,0$}}
define void @is_watched() personality ptr @own_routine {
  call void @may_throw()
  ret void
}

declare tailcc void @takes_many([12 x i64])

; The room that a tail call needs is unwound too.
; CHECK-LABEL:  {{^}}makes_room:
; ARM:          sub sp, sp, #[[ROOM:[0-9]+]]
; ARM:          .pad #[[ROOM]]
define tailcc void @makes_room() {
  call void @may_throw()
  musttail call tailcc void @takes_many([12 x i64] zeroinitializer)
  ret void
}
