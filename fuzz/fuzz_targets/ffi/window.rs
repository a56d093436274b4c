//! A window by ticks, which unlike one by count may have any size.

use std::ffi::c_int;

use cuckoo_ffi::*;
use cuckoo_std::{BufferWindow, Full};

use crate::refusal;

fn status(result: Result<bool, Full>) -> c_int {
    result.map_or_else(refusal, c_int::from)
}

pub unsafe fn run(params: &CuckooParams, size: usize, script: &[u8]) {
    let (mut buffer, window) = (vec![0u8; 1 + size], &mut CuckooWindow::default());
    let (start, span) = (buffer.as_mut_ptr().wrapping_add(1), script.len() as u32 % 40);
    unsafe {
        if cuckoo_window_init_ticks(window, start.cast(), size, params, span) < 0 {
            return assert_eq!(cuckoo_window_insert_u64(window, 0), CUCKOO_NOT_OPEN);
        }
        cuckoo_window_seal(window);
        let mut rust =
            BufferWindow::open(std::slice::from_raw_parts(start, size).to_vec()).unwrap();

        for line in script.split(|&byte| byte == 0xff).take(200) {
            let Some((operation, key)) = line.split_first() else { continue };
            let key = &Box::<[u8]>::from(key);
            let batch @ CuckooKey { data, size } =
                CuckooKey { data: key.as_ptr().cast(), size: key.len() };
            let (expected, found) = match operation % 6 {
                0 | 1 => (status(rust.insert(key)), cuckoo_window_insert(window, data, size)),
                2 => (
                    status(rust.insert_if_absent(key)),
                    cuckoo_window_insert_if_absent(window, data, size),
                ),
                3 => (rust.contains(key).into(), cuckoo_window_contains(window, data, size)),
                4 => {
                    let (mut expected, mut found) = (0, 0);
                    rust.insert_many(&[key], |_, result| expected = status(result));
                    cuckoo_window_insert_many(window, &batch, 1, &mut found);
                    (expected, found.into())
                }
                _ => {
                    rust.tick(size as u64);
                    (CUCKOO_OK, cuckoo_window_tick(window, size as u64))
                }
            };
            assert_eq!(found, expected);
        }

        assert_eq!(cuckoo_window_seal(window), size as isize);
        assert_eq!(cuckoo_window_open(window, start.cast(), size), CUCKOO_OK);
        let image = rust.seal();
        assert_eq!(cuckoo_window_restore(window, image.as_ptr().cast(), size), CUCKOO_OK);
        assert_eq!(buffer[1..], *image);
    }
}
