#![no_std]
#[no_mangle]
pub fn sum(a: &[u32]) -> u32 {
    a.iter().fold(0u32, |s, x| s.wrapping_add(*x))
}
#[no_mangle]
pub fn idx(a: &[f32], i: usize) -> i32 {
    a[i] as i32
}
#[no_mangle]
pub fn chk(a: i32, b: i32) -> Option<i32> {
    a.checked_mul(b)
}
