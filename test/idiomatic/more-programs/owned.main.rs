use driver::*;

kernels! { |n|
    timed zeroed_then_filled(values: &[i32] = ints(n)) -> Vec<i32>;
    timed zip_three(out: &mut [f32] = floats(n), a: &[f32] = floats(n + n % 2), b: &[f32] = floats(n));
    timed filter_map_sum(values: &[i32] = ints(n)) -> i32;
    timed min_and_max(values: &[i32] = ints(n)) -> (i32, i32);
    timed chained_sum(a: &[i32] = ints(n / 2), b: &[i32] = ints(n / 2)) -> i32;
    timed backwards_by_index(out: &mut [i32] = ints(n + n % 3), values: &[i32] = ints(n));
    timed norms(out: &mut [f32] = floats(n), parts: &[f32] = floats(2 * n));
    timed lanes_of_eight(values: &[f32] = floats(n)) -> f32;
    timed clamp_to_bytes(out: &mut [u8] = bytes(n), values: &[i32] = ints(n));
    timed extend_doubled(values: &[i32] = ints(n)) -> Vec<i32>;
    timed grid_by_index(grid: &mut [f32] = floats(n), width: usize = (n / 8).max(1));
    timed checked_halves(values: &[u32] = words(n)) -> u32;
    timed mismatches(a: &[u8] = bytes(n), b: &[u8] = bytes(n)) -> u32;
}
