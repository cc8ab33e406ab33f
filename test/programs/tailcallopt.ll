; targets: x86_64 aarch64 arm
; flags: -tailcallopt
; Two fastcc functions call each other far more often than the stack has room for. One of them takes
; arguments on the stack, so an ordinary sibling call could not reach it.

define fastcc i32 @few(i32 %left) {
  %is_done = icmp eq i32 %left, 0
  br i1 %is_done, label %done, label %more
more:
  %result = tail call fastcc i32 @many(i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 1, i32 %left)
  ret i32 %result
done:
  ret i32 0
}

define fastcc i32 @many(i32, i32, i32, i32, i32, i32, i32, i32, i32 %step, i32 %left) {
  %fewer = sub i32 %left, %step
  %result = tail call fastcc i32 @few(i32 %fewer)
  ret i32 %result
}

define i32 @main() {
  %result = call fastcc i32 @few(i32 3000000)
  ret i32 %result
}
