use driver::*;

kernels! { |n|
    timed enumerate_ramp(out: &mut [i32] = ints(n), slope: i32 = 7);
    timed zip_dot(a: &[i32] = ints(n + n % 3), b: &[i32] = ints(n)) -> i32;
    timed copied_max(values: &[i32] = ints(n)) -> Option<i32>;
    timed rev_copy(out: &mut [i32] = ints(n), values: &[i32] = ints(n + n % 2));
    timed for_each_clamp(values: &mut [i32] = ints(n));
    timed three_point(out: &mut [f32] = floats(n), values: &[f32] = floats(n));
    timed to_upper(text: &mut [u8] = bytes(n));
    timed words_from_bytes(text: &[u8] = bytes(4 * n + n % 3)) -> u32;
    timed rows_add(grid: &mut [f32] = floats(n), row: &[f32] = floats(n / 8 + 1));
    timed skip_take_sum(values: &[i32] = ints(n), count: usize = n - n / 8) -> i64;
    timed zip_collect(a: &[f32] = floats(n), b: &[f32] = floats(n + n % 2)) -> Vec<f32>;
    timed push_evens(values: &[i32] = ints(n)) -> Vec<i32>;
    timed while_index(values: &[u32] = words(n)) -> u32;
    timed inclusive_sum(values: &[i32] = ints(n)) -> i32;
    timed step_by_sum(values: &[i32] = ints(n)) -> i32;
}
