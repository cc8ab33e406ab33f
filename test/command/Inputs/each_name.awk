# Turns the list of -mattr=help into a function for each CPU and feature. It leaves out those with a
# reason, which are refused or warned of, and ARM's M profile, which implies what is refused.
/^CPUs/ { attribute = "\"target-cpu\"=\"" }
/^Features/ { attribute = "\"target-features\"=\"+" }
/^  / && !/refused|instead/ && $1 !~ /^armv.*-m/ {
    printf "define void @f%d() %s%s\" { ret void }\n", NR, attribute, $1
}
