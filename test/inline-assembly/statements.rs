use std::arch::{asm, global_asm, x86_64::{__m128i, _mm_cvtsi128_si32, _mm_set1_epi32}};
use std::hint::black_box;

global_asm!(".globl seven", "seven:", "mov eax, 7", "ret");
extern "C" {
    fn seven() -> i32;
}

extern "C" fn triple(x: u64) -> u64 {
    3 * x
}

#[no_mangle]
pub unsafe extern "C" fn run() {
    let (a, b) = black_box((5u64, 1u64 << 63));
    let mut sum: u64;
    asm!("mov {0}, {1}", "add {0}, {n}", "2:", "dec {1}", "jnz 2b", out(reg) sum, inout(reg) a => _, n = const 4);
    let (low, high): (u64, u64);
    asm!("mul {}", in(reg) a, inlateout("rax") b => low, lateout("rdx") high, options(pure, nomem, nostack));
    let mut bytes = 0x1234u16;
    asm!("xchg {0:l}, {0:h}", inout(reg_abcd) bytes);
    let tripled: u64;
    asm!("call {}", sym triple, in("rdi") sum, lateout("rax") tripled, clobber_abi("C"));
    asm!("push {0}", "pop {1}", "add qword ptr [{2}], {1}", in(reg) a, out(reg) _, in(reg) &mut sum);
    let (mut words, mut real): (__m128i, f32) = (_mm_set1_epi32(21), 1.25);
    asm!("paddd {0}, {0}", "addss {1}, {1}", inout(xmm_reg) words, inout(xmm_reg) real);
    println!("{sum} {} {high} {bytes:x} {tripled} {} {real} {}", low >> 63, _mm_cvtsi128_si32(words), seven());
}
