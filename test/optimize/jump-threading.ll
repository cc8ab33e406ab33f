; A path on which a branch's outcome is known goes straight past it.
; RUN: iselc -optimize-ir -verify-machineinstrs -disable-optimization=selects -print-before=build < %s 2>&1 > /dev/null \
; RUN:   | FileCheck %s --check-prefixes=CHECK,ON
; RUN: iselc -optimize-ir -disable-optimization=selects,jump-threading -print-before=build < %s 2>&1 > /dev/null \
; RUN:   | FileCheck %s --check-prefixes=CHECK,OFF

; CHECK-LABEL: @both(
; ON-NOT:        phi
; OFF:           phi i1
; CHECK:       }
define void @both(i1 %a) {
  br i1 %a, label %second, label %test
second:
  %b = call i1 @ask()
  br label %test
test:
  %both = phi i1 [false, %0], [%b, %second]
  br i1 %both, label %then, label %done
then:
  call i1 @ask()
  br label %done
done:
  ret void
}

; Inline assembly may define a label, so its block is not copied.
; CHECK-LABEL: @not_copied(
; CHECK:         phi i1
; CHECK:         asm
; CHECK-NOT:     asm
; CHECK:       }
define void @not_copied(i1 %a) {
  br i1 %a, label %second, label %test
second:
  %b = call i1 @ask()
  br label %test
test:
  %both = phi i1 [false, %0], [%b, %second]
  call void asm sideeffect "once:", ""()
  br i1 %both, label %then, label %done
then:
  call i1 @ask()
  br label %done
done:
  ret void
}

declare i1 @ask()
