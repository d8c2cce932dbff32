// Drops run in order while a panic unwinds, and `catch_unwind` stops it.
use std::hint::black_box;
use std::panic::{catch_unwind, resume_unwind, set_hook};

struct Loud(u32);
impl Drop for Loud {
    fn drop(&mut self) {
        print!("~{} ", self.0);
    }
}

fn index(values: &[u32], at: usize) -> u32 {
    let _first = Loud(1);
    let _second = Box::new(Loud(2));
    values[at]
}

#[no_mangle]
pub extern "C" fn run() {
    set_hook(Box::new(|_| {}));
    for at in [1, 9] {
        println!("{}", catch_unwind(|| index(&[5, 6], black_box(at))).unwrap_or(0));
    }
    let payload = catch_unwind(|| {
        let _held = Loud(3);
        resume_unwind(Box::new(42u32))
    });
    println!("{}", payload.unwrap_err().downcast::<u32>().unwrap());
}
