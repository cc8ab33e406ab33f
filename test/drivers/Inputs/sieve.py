"""Has iselc compile what Numba made of a function, and calls it in this process."""
import ctypes
import subprocess

import llvmlite.binding
import numba
import numpy


@numba.cfunc("float64(int64)")
def sum_of_roots_of_primes(limit):
    is_prime = numpy.ones(limit, numpy.bool_)
    is_prime[:2] = False
    for factor in range(2, limit):
        is_prime[factor * factor::factor] = False
    return numpy.sqrt(numpy.nonzero(is_prime)[0]).sum()


subprocess.run(["iselc", "-verify-machineinstrs", "-filetype=obj", "-o", "sieve.o"],
               input=sum_of_roots_of_primes.inspect_llvm(), text=True, check=True)
# Only Numba's own linker knows where its runtime is.
needed = subprocess.check_output(["nm", "-uj", "sieve.o"], text=True).split()
addresses = {name: llvmlite.binding.address_of_symbol(name) for name in needed}
subprocess.run(["gcc", "-shared", "sieve.o", "-o", "sieve.so"]
               + [f"-Wl,--defsym,{name}={address}" for name, address in addresses.items() if address], check=True)
compiled = ctypes.CFUNCTYPE(ctypes.c_double, ctypes.c_int64)(
    (sum_of_roots_of_primes.native_name, ctypes.CDLL("./sieve.so")))
print(f"{compiled(1000):.4f} {sum_of_roots_of_primes(1000):.4f}")
