; Operands in condition fields and bits, in the count and link registers, and in either half of VSX.
; targets: ppc64le
define i32 @main() {
  %field = call i32 asm "cmpwi $0, $1, 5", "=y,r"(i32 3)
  %less = call i32 asm "li $0, 0\0Abge $1, 1f\0Ali $0, 1\0A1:", "=&r,y"(i32 %field)
  %bit = call i1 asm "crandc $0, $1, $2", "=^wc,^wc,^wc"(i1 true, i1 false)
  %counted = call i64 asm "bdnz 1f\0A1:", "={ctr},0"(i64 8)
  %linked = call i64 asm "", "={lr},0"(i64 %counted)
  %doubled = call <4 x i32> asm "xxlor 34, 3, 3\0Avadduwm 2, 2, 2\0Axxlor ${0:x}, 34, 34",
      "={vs5},{vs3},~{v2}"(<4 x i32> <i32 1, i32 2, i32 3, i32 4>)
  %scalar = call double asm "xsadddp ${0:x}, ${1:x}, ${2:x}", "=v,{vs40},^wa"(double 1.5, double 2.5)
  %dialect = call i32 asm "$(li $0, 1$|li $0, 2$)", "=r"()

  %lane = extractelement <4 x i32> %doubled, i32 0
  %a = icmp eq i32 %field, 8
  %b = icmp eq i32 %less, 1
  %c = icmp eq i64 %linked, 7
  %d = icmp eq i32 %lane, 2
  %e = fcmp oeq double %scalar, 4.0
  %f = icmp eq i32 %dialect, 2
  %ab = and i1 %a, %b
  %cd = and i1 %c, %d
  %ef = and i1 %e, %f
  %abcd = and i1 %ab, %cd
  %rest = and i1 %ef, %bit
  %all = and i1 %abcd, %rest
  %status = select i1 %all, i32 0, i32 1
  ret i32 %status
}
