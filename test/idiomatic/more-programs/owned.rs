//! Vectors, structs and chains of adaptors.

#[no_mangle]
pub fn zeroed_then_filled(values: &[i32]) -> Vec<i32> {
    let mut out = vec![0; values.len()];
    for (i, out) in out.iter_mut().enumerate() {
        *out = values[i].wrapping_mul(3);
    }
    out
}

#[no_mangle]
pub fn zip_three(out: &mut [f32], a: &[f32], b: &[f32]) {
    out.iter_mut().zip(a.iter().zip(b)).for_each(|(out, (a, b))| *out = a.mul_add(2.0, *b));
}

#[no_mangle]
pub fn filter_map_sum(values: &[i32]) -> i32 {
    values.iter().filter_map(|&value| if value > 0 { Some(value / 4) } else { None }).sum()
}

#[no_mangle]
pub fn min_and_max(values: &[i32]) -> (i32, i32) {
    values.iter().fold((i32::MAX, i32::MIN), |(low, high), &value| (low.min(value), high.max(value)))
}

#[no_mangle]
pub fn chained_sum(a: &[i32], b: &[i32]) -> i32 {
    a.iter().chain(b).cloned().fold(0, i32::wrapping_add)
}

#[no_mangle]
pub fn backwards_by_index(out: &mut [i32], values: &[i32]) {
    for i in (0..values.len()).rev() {
        out[i] = values[i] >> 1;
    }
}

#[derive(Clone, Copy)]
struct Complex {
    re: f32,
    im: f32,
}

impl Complex {
    fn norm(self) -> f32 {
        self.re * self.re + self.im * self.im
    }
}

#[no_mangle]
pub fn norms(out: &mut [f32], parts: &[f32]) {
    let numbers = parts.chunks_exact(2).map(|pair| Complex { re: pair[0], im: pair[1] });
    for (out, number) in out.iter_mut().zip(numbers) {
        *out = number.norm();
    }
}

#[no_mangle]
pub fn lanes_of_eight(values: &[f32]) -> f32 {
    let mut sums = [0.0f32; 8];
    for chunk in values.chunks_exact(8) {
        for lane in 0..8 {
            sums[lane] += chunk[lane];
        }
    }
    sums.iter().sum()
}

#[no_mangle]
pub fn clamp_to_bytes(out: &mut [u8], values: &[i32]) {
    for (out, value) in out.iter_mut().zip(values) {
        *out = (*value).clamp(0, 255) as u8;
    }
}

#[no_mangle]
pub fn extend_doubled(values: &[i32]) -> Vec<i32> {
    let mut all = values.to_vec();
    all.extend(values.iter().map(|value| value.wrapping_mul(2)));
    all
}

#[no_mangle]
pub fn grid_by_index(grid: &mut [f32], width: usize) {
    for y in 0..grid.len() / width {
        for x in 0..width {
            grid[y * width + x] *= -1.0;
        }
    }
}

#[no_mangle]
pub fn checked_halves(values: &[u32]) -> u32 {
    values.iter().map(|value| value.checked_sub(1000).unwrap_or(0)).fold(0, u32::wrapping_add)
}

#[no_mangle]
pub fn mismatches(a: &[u8], b: &[u8]) -> u32 {
    a.iter().zip(b).map(|(a, b)| match a.cmp(b) { std::cmp::Ordering::Equal => 0, _ => 1 }).sum()
}
