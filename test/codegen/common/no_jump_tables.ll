; RUN: check-each-target %s

; A dense switch is compares, where indirect branches are not wanted.
; CHECK-LABEL: {{^}}choose:
; CHECK-NOT:   {{jmpq \*|br x|add pc|bctr}}
; CHECK:       .size choose
define void @choose(i32 %x, ptr %p) "no-jump-tables"="true" {
  switch i32 %x, label %out [ i32 0, label %a  i32 1, label %b  i32 2, label %c
                              i32 3, label %d  i32 4, label %e  i32 5, label %f ]
a:
  store volatile i8 1, ptr %p
  br label %b
b:
  store volatile i8 2, ptr %p
  br label %c
c:
  store volatile i8 3, ptr %p
  br label %d
d:
  store volatile i8 4, ptr %p
  br label %e
e:
  store volatile i8 5, ptr %p
  br label %f
f:
  store volatile i8 6, ptr %p
  br label %out
out:
  ret void
}
