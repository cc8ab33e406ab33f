; An exception passes through assembly that says `unwind`, whether it is called or invoked. The
; landing pad gets its values, though the assembly claims to leave their registers alone.
; targets: x86_64
; link: -lstdc++
@_ZTIi = external constant ptr
@seed = global i32 5
declare i32 @__gxx_personality_v0(...)
declare ptr @__cxa_allocate_exception(ptr)
declare void @__cxa_throw(ptr, ptr, ptr)

define internal void @throw() {
  %exception = call ptr @__cxa_allocate_exception(ptr inttoptr (i32 4 to ptr))
  call void @__cxa_throw(ptr %exception, ptr @_ZTIi, ptr null)
  unreachable
}

; It has a table of call sites, so the plain call needs an entry too.
define internal void @pass_through() personality ptr @__gxx_personality_v0 {
  invoke void asm sideeffect "", ""() to label %go unwind label %never
go:
  call void asm sideeffect unwind "call ${0:c}", "i,~{memory}"(ptr @throw)
  ret void
never:
  %exception = landingpad {ptr, i32} catch ptr null
  ret void
}

define i32 @main() personality ptr @__gxx_personality_v0 {
entry:
  %seed = load volatile i32, ptr @seed
  %triple = mul i32 %seed, 3
  %copy = invoke i32 asm sideeffect unwind "", "=r,0"(i32 %seed) to label %go unwind label %pad
go:
  %next = add i32 %copy, 1
  invoke void asm sideeffect unwind "call ${0:c}", "i,~{memory}"(ptr @pass_through)
      to label %returned unwind label %pad
returned:
  ret i32 1
pad:
  %which = phi i32 [0, %entry], [%next, %go]
  %exception = landingpad {ptr, i32} catch ptr null
  %sum = add i32 %which, %triple
  %status = sub i32 %sum, 21
  ret i32 %status
}
