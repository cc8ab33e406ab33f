# Has iselc compile what Julia made of a function, and calls it in this process.
using InteractiveUtils, Libdl

# It allocates, so it keeps a frame of roots for the collector.
function weighted_squares(numbers::Vector{Float64})
    result = Vector{Float64}(undef, length(numbers))
    @inbounds @simd for i in eachindex(numbers)
        result[i] = muladd(numbers[i], numbers[i], i)
    end
    result, sqrt(abs(@inbounds result[end]))
end

ir = sprint(io -> code_llvm(io, weighted_squares, (Vector{Float64},); raw = true, dump_module = true))
write("squares.ll", ir)
run(`iselc -verify-machineinstrs -filetype=obj squares.ll`)
run(`gcc -shared squares.o -o squares.so`)
entry = dlsym(dlopen("./squares.so"), match(r"@(jfptr_weighted_squares_\d+)", ir)[1])
numbers = collect(1.0:100.0)
for _ in 1:100_000
    global result = ccall(entry, Any, (Any, Ptr{Any}, UInt32), weighted_squares, Any[numbers], 1)
end
println(result == weighted_squares(numbers), " ", sum(result[1]))
