; Which functions -fast-isel takes, and what it says of those that it gives up.
; RUN: iselc -target=x86_64 -O0 -stats -verify-machineinstrs %s -o /dev/null 2>&1 | FileCheck %s --check-prefix=COUNTS
; RUN: not iselc -target=x86_64 -O0 -fast-isel-abort %s -o /dev/null 2>&1 | FileCheck %s --check-prefix=ABORT
; RUN: not iselc -target=x86_64 -O2 -fast-isel -fast-isel-abort=1 %s -o /dev/null 2>&1 | FileCheck %s --check-prefix=ABORT
; RUN: iselc -target=x86_64 -O0 -fast-isel=false -fast-isel-abort %s -o /dev/null
; RUN: iselc -target=arm -O2 -print-after=fast-select %s -o /dev/null 2>&1 | FileCheck %s --check-prefix=OPTNONE

; COUNTS: 1 functions that -fast-isel gave up
; COUNTS-NEXT: 4 IR instructions in those

; OPTNONE: After fast-select: wide_sum
; OPTNONE-NOT: After fast-select
define i128 @wide_sum(i128 %a, i8 %b) noinline optnone {
  %extended = sext i8 %b to i128
  %sum = add i128 %a, %extended
  ret i128 %sum
}

define void @odd_vector(ptr %p) {
; ABORT: fast_isel.ll:[[@LINE+1]]:3: error: -fast-isel cannot handle this vector operation
  %v = load <3 x i8>, ptr %p
  %twice = add <3 x i8> %v, %v
  store <3 x i8> %twice, ptr %p
  ret void
}
