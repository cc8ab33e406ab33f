"""Whole random functions, and an interpreter that says what they must do. functions.py is the command.

A seed gives a program: one function and the few that it calls. The generator writes it as a person writes C, in
statements that assign variables, and the builder turns those into SSA form. The interpreter then runs it on a few
inputs. What it leaves in the global @memory is printed beside the code, for the runtime to compare.

The generator does not know the values, and need not. Three rules make up for that:

- A firm expression is meant to be defined, and may steer a branch or index memory. Its poison-generating flags are
  only guesses, and the interpreter strikes out those that prove false.
- A doubtful expression may read undef and poison, and keeps its flags. The interpreter knows which of its bits are
  defined, and the runtime compares only those.
- An input on which the program's behaviour is undefined after all is dropped.

Some programs are raw: they are what a front end writes, and are meant for the IR optimiser. They have variables in
allocas, typed objects, pointers that may alias, and small functions to inline.

model, builder, printer                types, instructions and blocks; SSA construction; their text
generator                              the state of a function that is being written
expressions                            random values
data, flow, storage, calls, assembly   the kinds of statement
objects, helpers, shapes               the kinds that only raw programs have; the types of their objects
program                                from a seed to a program, and from programs to a module
lanes, operations, memory              partly defined values; arithmetic on them; where they are kept
interpreter                            the oracle
runtime.cpp, routines                  the driver and the C routines that programs call; their signatures
targets                                all that differs between targets
"""
