# Reads llvm-dwarfdump's listing, and prints each variable that is in a location list at the last call, with that item.
# Addresses all have the same length, so they compare as strings.
/DW_AT_name/ { split($0, quoted, "\""); name = quoted[2] }
/^ *\[0x/ { split($0, words, /[][,) ]+/); names[++count] = name; starts[count] = words[2]; ends[count] = words[3]; items[count] = $0 }
/DW_AT_call_return_pc/ { split($0, words, /[()]/); if (words[2] "" > last) last = words[2] "" }
END {
    for (i = 1; i <= count; i++)
        if (starts[i] "" < last && last <= ends[i] "")
            print names[i], items[i]
}
