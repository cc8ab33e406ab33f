; A program for the runtime of the manual's language. A cell must survive a collection that happens
; beyond a tail call through a pointer, for which some targets keep a frame.
@next_free = external global ptr
@target = global ptr @collects
declare void @make_room()
declare void @print_number(i32) "gc-leaf-function"

define void @collects() gc "statepoint-example" {
  call void @make_room()
  ret void
}

define internal void @jumps() noinline gc "statepoint-example" {
  %target = load volatile ptr, ptr @target
  musttail call void %target()
  ret void
}

define void @run_program() gc "statepoint-example" {
  %place = load ptr, ptr @next_free
  %cell = addrspacecast ptr %place to ptr addrspace(1)
  %number = getelementptr ptr, ptr addrspace(1) %cell, i32 3
  store volatile i32 42, ptr addrspace(1) %number
  call void @jumps()
  %kept = load volatile i32, ptr addrspace(1) %number
  call void @print_number(i32 %kept)
  ret void
}
