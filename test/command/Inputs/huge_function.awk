BEGIN {
    print "define i32 @" name "(i32 %v0) {"
    for (i = 0; i < 10000; i++)
        print "  %v" i + 1 " = " (i % 2 ? "xor" : "add") " i32 %v" i ", " i
    print "  ret i32 %v" i
    print "}"
}
