//! More of Rust's iterators, written without a look at what either compiler makes of them.

#[no_mangle]
pub fn enumerate_ramp(out: &mut [i32], slope: i32) {
    for (i, out) in out.iter_mut().enumerate() {
        *out = (i as i32).wrapping_mul(slope);
    }
}

#[no_mangle]
pub fn zip_dot(a: &[i32], b: &[i32]) -> i32 {
    a.iter().zip(b.iter()).map(|(a, b)| a * b).sum()
}

#[no_mangle]
pub fn copied_max(values: &[i32]) -> Option<i32> {
    values.iter().copied().max()
}

#[no_mangle]
pub fn rev_copy(out: &mut [i32], values: &[i32]) {
    for (out, value) in out.iter_mut().zip(values.iter().rev()) {
        *out = *value;
    }
}

#[no_mangle]
pub fn for_each_clamp(values: &mut [i32]) {
    values.iter_mut().for_each(|value| *value = (*value).max(-100).min(100));
}

#[no_mangle]
pub fn three_point(out: &mut [f32], values: &[f32]) {
    for i in 1..values.len().saturating_sub(1) {
        out[i] = values[i - 1] + 2.0 * values[i] + values[i + 1];
    }
}

#[no_mangle]
pub fn to_upper(text: &mut [u8]) {
    for byte in text {
        *byte = byte.to_ascii_uppercase();
    }
}

#[no_mangle]
pub fn words_from_bytes(bytes: &[u8]) -> u32 {
    bytes.chunks_exact(4).map(|word| u32::from_le_bytes(word.try_into().unwrap())).fold(0, |all, word| all ^ word)
}

#[no_mangle]
pub fn rows_add(grid: &mut [f32], row: &[f32]) {
    for line in grid.chunks_mut(row.len()) {
        for (cell, term) in line.iter_mut().zip(row) {
            *cell += term;
        }
    }
}

#[no_mangle]
pub fn skip_take_sum(values: &[i32], count: usize) -> i64 {
    values.iter().skip(1).take(count).map(|&value| i64::from(value)).sum()
}

#[no_mangle]
pub fn zip_collect(a: &[f32], b: &[f32]) -> Vec<f32> {
    a.iter().zip(b).map(|(a, b)| a - b).collect()
}

#[no_mangle]
pub fn push_evens(values: &[i32]) -> Vec<i32> {
    let mut kept = Vec::with_capacity(values.len());
    for &value in values {
        if value % 2 == 0 {
            kept.push(value);
        }
    }
    kept
}

#[no_mangle]
pub fn while_index(values: &[u32]) -> u32 {
    let (mut i, mut bits) = (0, 0);
    while i < values.len() {
        bits |= values[i] >> 3;
        i += 1;
    }
    bits
}

#[no_mangle]
pub fn inclusive_sum(values: &[i32]) -> i32 {
    let mut sum = 0;
    for i in 1..=values.len() {
        sum += values[i - 1];
    }
    sum
}

#[no_mangle]
pub fn step_by_sum(values: &[i32]) -> i32 {
    (0..values.len()).step_by(2).map(|i| values[i]).sum()
}
