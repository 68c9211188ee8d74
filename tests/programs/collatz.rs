#[inline(never)]
fn steps(mut value: u64) -> u32 {
    let mut count = 0;
    while value > 1 {
        value = if value % 2 == 0 { value / 2 } else { 3 * value + 1 };
        count += 1;
    }
    count
}

fn main() {
    println!("{}", steps(std::env::args().count() as u64 + 26));
}
