; The functions that the language starts with. Every value is nil, which is null, or a reference to a
; cell. A cell is a pair or a number.

%cell = type { ptr addrspace(1), ptr addrspace(1), ptr addrspace(1), i32 }

@next_free = external global ptr
@heap_end = external global ptr
declare void @make_room()
declare void @print_number(i32) "gc-leaf-function"

; Allocation takes the next free cell, and enters the runtime only when there is none. The cast
; makes the cell a reference, which the collector knows of from then on.
define internal ptr addrspace(1) @allocate(ptr addrspace(1) %head, ptr addrspace(1) %tail,
                                           i32 %number) alwaysinline gc "statepoint-example" {
entry:
  %next = load ptr, ptr @next_free
  %end = load ptr, ptr @heap_end
  %is.full = icmp eq ptr %next, %end
  br i1 %is.full, label %slow, label %fast

slow:
  call void @make_room() cold
  %first.free = load ptr, ptr @next_free
  br label %fast

fast:
  %place = phi ptr [ %next, %entry ], [ %first.free, %slow ]
  %after = getelementptr %cell, ptr %place, i32 1
  store ptr %after, ptr @next_free
  %object = addrspacecast ptr %place to ptr addrspace(1)
  %with.head = insertvalue %cell zeroinitializer, ptr addrspace(1) %head, 0
  %with.tail = insertvalue %cell %with.head, ptr addrspace(1) %tail, 1
  %whole = insertvalue %cell %with.tail, i32 %number, 3
  store %cell %whole, ptr addrspace(1) %object
  ret ptr addrspace(1) %object
}

define internal ptr addrspace(1) @box(i32 %number) gc "statepoint-example" {
  %object = call ptr addrspace(1) @allocate(ptr addrspace(1) null, ptr addrspace(1) null, i32 %number)
  ret ptr addrspace(1) %object
}

define internal ptr addrspace(1) @lisp.cons(ptr addrspace(1) %head, ptr addrspace(1) %tail)
    gc "statepoint-example" {
  %object = call ptr addrspace(1) @allocate(ptr addrspace(1) %head, ptr addrspace(1) %tail, i32 0)
  ret ptr addrspace(1) %object
}

define internal ptr addrspace(1) @"lisp.+"(ptr addrspace(1) %a, ptr addrspace(1) %b)
    gc "statepoint-example" {
  %left = call i32 @unbox(ptr addrspace(1) %a)
  %right = call i32 @unbox(ptr addrspace(1) %b)
  %sum = add i32 %left, %right
  %object = call ptr addrspace(1) @box(i32 %sum)
  ret ptr addrspace(1) %object
}

; The others have no `gc`, so their callers know that they never collect.

define internal i32 @unbox(ptr addrspace(1) %object) {
  %field = getelementptr %cell, ptr addrspace(1) %object, i32 0, i32 3
  %number = load i32, ptr addrspace(1) %field
  ret i32 %number
}

define internal ptr addrspace(1) @lisp.head(ptr addrspace(1) %pair) {
  %head = load ptr addrspace(1), ptr addrspace(1) %pair
  ret ptr addrspace(1) %head
}

define internal ptr addrspace(1) @lisp.tail(ptr addrspace(1) %pair) {
  %field = getelementptr %cell, ptr addrspace(1) %pair, i32 0, i32 1
  %tail = load ptr addrspace(1), ptr addrspace(1) %field
  ret ptr addrspace(1) %tail
}

; Anything but nil is true.
define internal ptr addrspace(1) @"lisp.<"(ptr addrspace(1) %a, ptr addrspace(1) %b) {
  %left = call i32 @unbox(ptr addrspace(1) %a)
  %right = call i32 @unbox(ptr addrspace(1) %b)
  %is.less = icmp slt i32 %left, %right
  %truth = select i1 %is.less, ptr addrspace(1) %a, ptr addrspace(1) null
  ret ptr addrspace(1) %truth
}

define internal ptr addrspace(1) @lisp.print(ptr addrspace(1) %object) {
  %number = call i32 @unbox(ptr addrspace(1) %object)
  call void @print_number(i32 %number)
  ret ptr addrspace(1) %object
}

define void @run_program() gc "statepoint-example" {
  call ptr addrspace(1) @lisp.main()
  ret void
}

