; An output that is written early has a register of its own, wherever its constraint says so.
; RUN: check-each-target %s

; CHECK-LABEL: {{^}}after_commutative:
; CHECK:       template [[OUTPUT:[^ ]+]] and
; CHECK-NOT:   {{ }}[[OUTPUT]]{{ }}
; CHECK-SAME:  end
define i32 @after_commutative(i32 %a) {
  %result = call i32 asm "template $0 and $1 end", "=%&r,r"(i32 %a)
  ret i32 %result
}

; CHECK-LABEL: {{^}}after_code:
; CHECK:       template [[OUTPUT:[^ ]+]] and
; CHECK-NOT:   {{ }}[[OUTPUT]]{{ }}
; CHECK-SAME:  end
define i32 @after_code(i32 %a) {
  %result = call i32 asm "template $0 and $1 end", "=r&,r"(i32 %a)
  ret i32 %result
}

; CHECK-LABEL: {{^}}in_second_set:
; CHECK:       template [[OUTPUT:[^ ]+]] and
; CHECK-NOT:   {{ }}[[OUTPUT]]{{ }}
; CHECK-SAME:  end
define i32 @in_second_set(i32 %a) {
  %result = call i32 asm "template $0 and $1 end", "=r|&r,i|r"(i32 %a)
  ret i32 %result
}
