use std::arch::{asm, global_asm, naked_asm};

static BASE: u64 = 30;

global_asm!(
    ".globl base_plus_five",
    "base_plus_five:",
    "mov rax, qword ptr [rip + {base}] // a comment",
    "add rax, {five}",
    "ret",
    base = sym BASE,
    five = const 5,
);

extern "C" {
    fn base_plus_five() -> u64;
}

#[unsafe(naked)]
extern "C" fn successor(number: u64) -> u64 {
    naked_asm!("lea rax, [rdi + 1]", "ret")
}

fn main() {
    let mut number = successor(unsafe { base_plus_five() });
    unsafe { asm!("add {0}, 6", inout(reg) number) };
    println!("the answer is {number}");
}
