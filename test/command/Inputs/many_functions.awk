BEGIN {
    print "declare i32 @__gxx_personality_v0(...)"
    print "declare void @may_throw(double)"
    for (i = 0; i < 97; i++)
        print "@type" i " = external constant ptr"
    for (i = 0; i < 3000; i++) {
        print "define double @f" i "(i32 %selector, double %x) personality ptr @__gxx_personality_v0 {"
        print "  %scaled = fmul double %x, " i % 211 ".1"
        print "  switch i32 %selector, label %done [ i32 0, label %call  i32 " i + 1 ", label %call ]"
        print "call:"
        print "  invoke void @may_throw(double %scaled) to label %done unwind label %handler"
        print "handler:"
        print "  %caught = landingpad { ptr, i32 } catch ptr @type" i * 7 % 97
        print "  %recovered = fadd double %scaled, " i % 13 ".3"
        print "  br label %done"
        print "done:"
        print "  %result = phi double [ %x, %0 ], [ %scaled, %call ], [ %recovered, %handler ]"
        print "  ret double %result"
        print "}"
    }
}
